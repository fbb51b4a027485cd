// The panel right of the picture.
#include "viewer/window.h"

static void order_button(Window *window, const char *label, bool enabled, Order order, const char *help) {
  if (ui_button(label, enabled)) window_send(window, order);
  ui_tooltip(help);
}

// Stays on the line if something this many letters wide still fits.
static void flow(float used, float whole, float ems) {
  if (used + ems * ui_em() < whole) ui_same_line(0);
}

static void draw_transport(Window *window) {
  const Snapshot *snapshot = window->snapshot;
  float whole = ui_free_width();
  double time = snapshot->time;
  order_button(window, snapshot->paused ? " Play ###pause" : "Pause###pause", true, (Order){ORDER_PAUSE}, "Space");
  ui_same_line(0);
  ui_next_width(0.25F * whole);
  if (ui_drag(&time, 1, 0.01, 0, 1e9, "%.2f s"))
    window_send(window, (Order){ORDER_SHIFT_TIME, .x = time - snapshot->time});
  ui_tooltip("The time. Drag to scrub");
  ui_same_line(0);
  ui_next_width(ui_free_width() - 2.2F * ui_em());
  int view = ui_combo(snapshot->view, view_names);
  if (view >= 0)
    window_send(window, (Order){ORDER_EDIT, "settings.view", view_names[view], .gesture = window->gesture});
  ui_same_line(0);
  if (ui_button("F1", true)) window->shows_help = !window->shows_help;
  ui_tooltip("The keys");
}

static void draw_tree(Window *window) {
  const Snapshot *snapshot = window->snapshot;
  ui_begin_scroll("tree", (MIN((float)snapshot->tree->len, 7.5F) * 1.34F + 1) * ui_em(), true);
  for (guint i = 0; i < snapshot->tree->len; i++) {
    const TreeRow *row = &g_array_index(snapshot->tree, TreeRow, i);
    ui_push_id(row->address);
    ui_indent((float)row->depth * ui_em());
    if (ui_selectable(row->label, g_strcmp0(row->address, snapshot->selection) == 0,
                      row->edited   ? UI_EDITED
                      : row->hidden ? UI_DIM
                                    : UI_TEXT))
      window_send(window, (Order){ORDER_SELECT, row->address});
    ui_pop_id();
  }
  ui_end_scroll(false);
}

static void draw_material(Window *window) {
  const Snapshot *snapshot = window->snapshot;
  if (!ui_header(snapshot->material.title, "material")) return;
  bool can_save = snapshot->material_file && !snapshot->material_is_installed;
  if (can_save)
    order_button(window, "Save to file", snapshot->material_is_edited, (Order){ORDER_SAVE},
                 snapshot->material_file);
  if (can_save && snapshot->material_is_preset) flow(6 * ui_em(), ui_free_width(), 9);
  if (snapshot->material_is_preset)
    order_button(window, "Save a local copy", true, (Order){ORDER_SAVE, .x = 1},
                 "Into materials/ beside the script, where it is found before the preset");
  lobe_draw(&snapshot->lobe);
  controls_draw(window, &snapshot->material);
}

static void draw_scene_tab(Window *window) {
  const Snapshot *snapshot = window->snapshot;
  if (snapshot->parameters.controls && snapshot->parameters.controls->len && ui_header("Parameters", "parameters"))
    controls_draw(window, &snapshot->parameters);
  if (ui_header("Things", "things")) draw_tree(window);
  if (snapshot->material.controls) draw_material(window);
  if (snapshot->lacks_material)
    order_button(window, "Give it a material of its own", true,
                 (Order){ORDER_OPEN, "{}", .x = 1, .gesture = window->gesture}, NULL);
  if (snapshot->selected.controls && ui_header(snapshot->selected.title, "selected"))
    controls_draw(window, &snapshot->selected);
  if (!snapshot->selected.controls && !snapshot->material.controls)
    ui_text("Click something, here or in the picture, to edit it.", UI_DIM);
}

static void draw_probe_tab(Window *window) {
  if (window->snapshot->probe) ui_fixed_text(window->snapshot->probe, UI_TEXT, false);
  if (!window->snapshot->probe) ui_text("Click a pixel to see how each light makes its colour.", UI_DIM);
}

static void draw_presets_tab(Window *window) {
  if (!window->asked_for_thumbnails) window_send(window, (Order){ORDER_THUMBNAILS});
  window->asked_for_thumbnails = true;
  ui_text("Click one to put it on the selected object.", UI_DIM);
  guint columns = (guint)(ui_free_width() / (6.5F * ui_em()));
  if (columns < 2) columns = 2;
  float step = ui_free_width() / (float)columns;
  for (guint first = 0; first < window->thumbnails->len; first += columns) {
    for (guint i = 0; i < 2 * columns; i++) {
      if (first + i % columns >= window->thumbnails->len) continue;
      const Thumbnail *thumbnail = &g_array_index(window->thumbnails, Thumbnail, first + i % columns);
      if (i % columns) ui_same_line(step * (float)(i % columns));
      if (i >= columns) ui_label(thumbnail->name, UI_TEXT);
      if (i < columns && ui_image_button(thumbnail->texture, step - 0.5F * ui_em()))
        window_send(window, (Order){ORDER_OPEN, thumbnail->name, .x = 1, .gesture = window->gesture});
    }
  }
}

static void draw_console_tab(Window *window) {
  ui_begin_scroll("lines", -1.9F * ui_em(), false);
  ui_fixed_text(window->console->str, UI_TEXT, true);
  ui_end_scroll(true);
  ui_next_width(ui_free_width());
  if (window->focuses_prompt) ui_focus_next();
  window->focuses_prompt = false;
  if (!ui_input(window->prompt, sizeof window->prompt, "Lua, such as ml.find('lamp').intensity = 5", true) ||
      !window->prompt[0])
    return;
  g_autofree char *echo = g_strconcat("> ", window->prompt, NULL);
  window_log(window, echo);
  window_send(window, (Order){ORDER_EVALUATE, .text = window->prompt});
  window->prompt[0] = '\0';
}

static void draw_stats_tab(Window *window) {
  const Snapshot *snapshot = window->snapshot;
  const RenderStats *stats = &snapshot->stats;
  double total = snapshot->lua_seconds;
  g_autoptr(GString) text = g_string_new("");
  g_string_append_printf(text, "%-14s%9.1f ms\n", "Lua", 1000 * snapshot->lua_seconds);
  for (Pass pass = 0; pass < PASS_COUNT; total += stats->seconds[pass++])
    g_string_append_printf(text, "%-14s%9.1f ms\n", pass_names[pass], 1000 * stats->seconds[pass]);
  g_string_append_printf(
      text,
      "%-14s%9.1f ms\n\n%-14s%9d\n%-14s%9d\n%-14s%9d\n%-14s%9ld\n%-14s%9d, %d redrawn\n%-14s%9.0f%%\n%-14s%9ld\n",
      "frame", 1000 * total, "lights", stats->lights, "objects seen", stats->objects, "draws", stats->draws,
      "triangles", stats->triangles, "shadow maps", stats->shadow_maps, stats->shadow_maps_redrawn, "resolution",
      100 * snapshot->resolution, "pictures", snapshot->pictures_drawn);
  ui_fixed_text(text->str, UI_TEXT, false);
  ui_text(snapshot->renderer, UI_DIM);
  bool drafts = snapshot->drafts;
  if (ui_checkbox("Draw smaller while things move", &drafts)) window_send(window, (Order){ORDER_TOGGLE_DRAFTS});
  ui_tooltip("Only when the driver is too slow for the full size. A picture at rest is always whole");
}

static void draw_footer(Window *window) {
  const Snapshot *snapshot = window->snapshot;
  float whole = ui_free_width();
  order_button(window, "Undo", snapshot->can_undo, (Order){ORDER_UNDO}, "Ctrl+Z");
  ui_same_line(0);
  order_button(window, "Redo", snapshot->can_redo, (Order){ORDER_REDO}, "Ctrl+Y");
  g_autofree char *count = g_strdup_printf("%d unsaved", snapshot->edits);
  if (snapshot->edits) ui_same_line(0);
  if (snapshot->edits) ui_label(count, UI_EDITED);
  bool is_narrow = whole < 18 * ui_em();
  order_button(window, is_narrow ? "Lua" : "Copy as Lua", true, (Order){ORDER_COPY_LUA},
               "Copy the camera and the edits, to paste at the script's end");
  ui_same_line(0);
  order_button(window, is_narrow ? "Command" : "Copy as command line", true, (Order){ORDER_COPY_COMMAND},
               "Copy a command that renders this picture");
}

void panel_draw(Window *window) {
  static const struct {
    const char *label;
    void (*draw)(Window *window);
  } tabs[TAB_COUNT] = {{"Scene", draw_scene_tab},
                       {"Probe", draw_probe_tab},
                       {"Presets", draw_presets_tab},
                       {"Console", draw_console_tab},
                       {"Stats", draw_stats_tab}};
  ui_begin_panel("panel", (UiPoint){window->view.x, 0}, (UiPoint){window->size.x - window->view.x, window->size.y},
                 (UiPoint){0, 0}, 0x16181eff);
  if (ui_mouse().pressed) window_new_gesture(window);
  if (window->snapshot) draw_transport(window);
  if (window->snapshot && ui_begin_tabs("tabs")) {
    for (Tab tab = 0; tab < TAB_COUNT; tab++) {
      if (!ui_begin_tab(tabs[tab].label, tab == window->wanted_tab)) continue;
      window->tab = tab;
      ui_begin_scroll("page", -3.6F * ui_em(), false);
      tabs[tab].draw(window);
      ui_end_scroll(false);
      ui_end_tab();
    }
    ui_end_tabs();
    window->wanted_tab = TAB_COUNT;
    draw_footer(window);
  }
  ui_end_panel();
}
