#!/bin/sh
# Makes the generated pages, the editor's files and the pictures. With "text", it leaves the pictures alone;
# with the names of pictures, such as "room" or "lessons/gamma", it makes only those.
set -eu
cd "$(dirname "$0")/.."
moonlit=${MOONLIT:-build/moonlit}

# A line for each lesson: its name, and the chapters of LearnOpenGL that it goes with.
lessons=$(cat scripts/lessons/contents.txt)

gallery() {
  cat <<'HEAD'
# Lessons

Open one with `moonlit lessons/NAME`, and go on with Next or Page Down. Each shows its formula with live numbers: move the
sliders, right-click to choose the point, and left-click to probe a pixel. Ctrl+S makes a copy of your own. The chapters are
those of [LearnOpenGL](https://learnopengl.com).
HEAD
  echo "$lessons" | while IFS='|' read -r name chapters; do
    printf '\n## [%s](../scripts/lessons/%s.lua)\n\n' "$name" "$name"
    sed -n '1s/^-- //p' "scripts/lessons/$name.lua"
    [ -z "$chapters" ] || echo "Chapters: $chapters."
    printf '\n![%s](pictures/lessons/%s.jpg)\n' "$name" "$name"
  done
}

"$moonlit" generate reference > docs/reference.md
"$moonlit" generate commands > docs/commands.md
"$moonlit" generate stubs > assets/editor/moonlit.lua
"$moonlit" generate schema > assets/editor/material.schema.json
gallery > docs/lessons.md
[ "${1:-}" != text ] || exit 0

work=build/docs
mkdir -p "$work"

# Saves the named examples of a page, so that its pictures are made by the code that it shows. The project of
# several folders has no picture.
save_examples() {
  awk -v folder="$work" '
    /^```/ { if (file) close(file); file = $2 && $2 !~ /^catalogue/ ? folder "/" $2 : ""; sub(/\/materials/, "", file); next }
    file { print > file }' "$1"
}

# Leaves the sheet of a sweep as the picture.
sheet() {
  "$moonlit" sweep "$@" -o "$work/sweep" --overwrite
  cp "$work/sweep/sheet.png" "$work/picture.png"
}

render() { "$moonlit" render "$@" -o "$work/picture.png"; }

both_renderers() {
  "$moonlit" render "$@" --set settings.samples=64 -o "$work/raster.png"
  "$moonlit" render "$@" --renderer path --set settings.paths=64 --set settings.denoise=true -o "$work/path.png"
  ffmpeg -nostdin -v error -y -i "$work/raster.png" -i "$work/path.png" \
    -filter_complex '[0]pad=iw+8:color=white[left];[left][1]hstack' "$work/picture.png"
}

draw() {
  case $1 in
  showcase) render showcase --set settings.samples=16 ;;
  stage) render examples/stage --time 1 --set settings.samples=16 ;;
  room) both_renderers examples/room --time 2 --size 640x440 ;;
  product) both_renderers examples/product --size 640x440 ;;
  sheet) sheet sweeps/roughness_metalness --size 200x200 ;;
  twins) render gold --size 640x360 --set settings.samples=16 ;;
  tutorial) render "$work/ball.lua" --size 640x360 ;;
  interior | shot) render "$work/$1.lua" --size 640x360 --set settings.samples=16 ;;
  presets) render "$work/presets.lua" --size 800x420 --renderer path --set settings.paths=32 --set settings.denoise=true ;;
  softbox | evening) sheet "$work/$1.lua" --size 360x240 --set settings.samples=16 ;;
  shaders) render "$work/shaders.lua" --size 880x480 --set settings.samples=16 ;;
  patterns) render "$work/patterns.lua" --size 800x400 ;;
  office) (cd "$work" && grep -A2 '^printf' "$OLDPWD/docs/measuring.md" | sh) && render "$work/office.lua" ;;
  views) sheet examples/surfaces --size 300x200 --vary settings.view=color,albedo,normal,shadow ;;
  lenses)
    printf 'camera.lens,camera.fov,camera.distortion.k1\npinhole,60,-0.12\nfisheye,180,0\npanorama,60,0\n' > "$work/lenses.csv"
    sheet examples/room --time 2 --size 400x250 --rows "$work/lenses.csv" --set settings.indirect=true \
      --set camera.position=0.9,1.2,1.3
    ;;
  *) render "$1" --size 880x495 ;;
  esac
}

for page in tutorial recipes shaders lamps materials measuring; do save_examples "docs/$page.md"; done
# window.jpg is a screenshot, and is not made here.
lesson_pictures=$(echo "$lessons" | sed 's/|.*//; s,^,lessons/,')
denoised="presets room product"
if ! render gold --size 1x1 --renderer path --set settings.denoise=true 2>/dev/null; then
  echo "This build has no denoiser, so these pictures stay as they are: $denoised" >&2
  denoised=
fi
pictures=${*:-showcase stage sheet twins tutorial interior shot softbox evening shaders patterns office views lenses $lesson_pictures $denoised}
for picture in $pictures; do
  draw "$picture"
  ffmpeg -nostdin -v error -y -i "$work/picture.png" -pix_fmt yuvj444p -q:v 3 "docs/pictures/$picture.jpg"
done
