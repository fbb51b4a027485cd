#!/bin/sh
# Makes the generated pages, the editor's files and the pictures. With "text", it leaves the pictures alone.
set -eu
cd "$(dirname "$0")/.."
moonlit=${MOONLIT:-build/moonlit}

# Each lesson, and the chapters of LearnOpenGL that it goes with.
lessons='terms|Colors; Basic Lighting
models|Basic Lighting; Advanced Lighting
gouraud|Basic Lighting
normal_matrix|Basic Lighting
materials|Colors; Materials
maps|Lighting maps
casters|Light casters; Multiple lights
attenuation|Light casters; Gamma Correction
gamma|Gamma Correction
normal_maps|Normal Mapping; Parallax Mapping
to_pbr|PBR Theory; PBR Lighting
pbr_grid|PBR Lighting
environment|Diffuse irradiance; Specular IBL
kelvin|
precision|
own_shader|'

gallery() {
  cat <<'HEAD'
# Lessons

Open one with `moonlit lessons/NAME`, move its sliders, and click a pixel to see its sum. The chapters are those of
[LearnOpenGL](https://learnopengl.com). `./dev docs` makes this page.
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

echo "$lessons" | while IFS='|' read -r name _; do
  "$moonlit" render "lessons/$name" -o "docs/pictures/lessons/$name.jpg"
done
"$moonlit" render showcase --set settings.samples=16 -o docs/pictures/showcase.jpg
"$moonlit" sweep sweeps/roughness_metalness --size 200x200 -o build/docs-sweep --overwrite
cp build/docs-sweep/sheet.png docs/pictures/sheet.png
