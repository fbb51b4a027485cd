// A widget for each kind of control.
#include "base/value_text.h"
#include "image/color.h"
#include "viewer/panel/window.h"

#define LABEL_SHARE 0.34F
#define WIDEST_SLIDER 1e6

static void send_text(Window *window, const Control *control, const char *text) {
  window->panel.pending_order = window_send(
      window, (Order){.kind = ORDER_EDIT, .name = control->pin, .text = text, .gesture = window->gesture});
}

static double with_digits(double number, const char *format) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  return g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, format, number), NULL);
}

// A drag gives no more digits than it can mean, so that saved files stay readable. What was typed is kept whole.
static double tidy(const Control *control, double number, double before) {
  bool ranged = control->range.min != 0 || control->range.max != 0;
  if (ranged)
    number = clamp(number, control->range.min + (control->range.above_min ? 1e-4 : 0), control->range.max);
  if (control->step > 0) {
    number = control->step_origin + control->step * round((number - control->step_origin) / control->step);
    if (ranged && number > control->range.max + 1e-9 * control->step) number -= control->step;
  } else if (number == before || !ui_mouse().down[0]) {
    return number;
  }
  return with_digits(number, control->step > 0 ? "%.12g" : fabs(number) >= 10 ? "%.2f" : "%.3g");
}

// A colour that was written as "#rrggbb" has sixteen digits a channel, of which four say the same.
static double shorten_code(double linear) {
  bool is_code = fabs(srgb_decode(srgb_nearest_code((float)linear) / 255.0) - linear) < 1e-12;
  return is_code ? with_digits(linear, "%.4g") : linear;
}

static void send_numbers(Window *window, const Control *control, double *numbers, const double *before, int count) {
  g_auto(Arena) arena = {0};
  for (int i = 0; i < count; i++) numbers[i] = tidy(control, numbers[i], before[i]);
  for (int i = 0; control->kind == CONTROL_COLOR && i < count; i++) numbers[i] = shorten_code(numbers[i]);
  Value value = count == 1 ? value_number(numbers[0]) : value_numbers(&arena, numbers, (size_t)count);
  g_autofree char *text =
      control->is_hex ? g_strdup_printf("#%02x%02x%02x", srgb_nearest_code((float)numbers[0]),
                                        srgb_nearest_code((float)numbers[1]), srgb_nearest_code((float)numbers[2]))
                      : value_to_text(&value, NOTATION_OPTION);
  g_free(window->panel.pending_pin);
  window->panel.pending_pin = g_strdup(control->pin);
  memcpy(window->panel.pending_numbers, numbers, sizeof window->panel.pending_numbers);
  send_text(window, control, text);
}

static bool edit_numbers(const Control *control, double *numbers, int count) {
  Range range = control->range;
  const char *format = control->step >= 1 ? "%.0f" : "%.4g";
  if (count == 1 && range.max > range.min && range.max - range.min < WIDEST_SLIDER)
    return ui_slider(numbers, range.min, range.max, format,
                     range.min >= 0 && range.max >= 1000 && range.max >= 500 * range.min);
  double size = v3_largest(v3_abs(v3(numbers[0], numbers[1], numbers[2])));
  bool is_angle = strstr(control->pin, ".rotation") || strstr(control->pin, ".azimuth");
  return ui_drag(
      numbers, count,
      is_angle ? 0.5 : greater(control->step / 8, 0.005 * (count == 1 ? greater(size, 0.5) : clamp(size, 1, 10))),
      range.min, range.max, format);
}

// The swatch picks a hue in sRGB; the numbers are linear, and may pass 1.
static bool edit_color(const Control *control, double *numbers, float width) {
  double strength = greater(v3_largest(v3(numbers[0], numbers[1], numbers[2])), 1);
  float codes[3];
  for (int c = 0; c < 3; c++) codes[c] = (float)srgb_encode(greater(numbers[c], 0) / strength);
  bool picked = ui_color(codes);
  for (int c = 0; picked && c < 3; c++) numbers[c] = srgb_decode(codes[c]) * strength;
  ui_same_line(0);
  ui_next_width(width - 1.8F * ui_em());
  return ui_drag(numbers, 3, 0.004, control->range.min, control->range.max > 0 ? control->range.max : 1, "%.3g") ||
         picked;
}

static void draw_numeric(Window *window, const Control *control, float width) {
  bool is_pending = g_strcmp0(window->panel.pending_pin, control->pin) == 0 &&
                    window->snapshot->orders_done < window->panel.pending_order;
  double before[4], numbers[4];
  memcpy(before, is_pending ? window->panel.pending_numbers : control->numbers, sizeof before);
  memcpy(numbers, before, sizeof before);
  bool is_color = control->kind == CONTROL_COLOR;
  if (is_color ? edit_color(control, numbers, width) : edit_numbers(control, numbers, control->count))
    send_numbers(window, control, numbers, before, is_color ? 3 : control->count);
}

static void draw_widget(Window *window, const Control *control, float width) {
  char text[1024];
  bool on = control->numbers[0] != 0;
  int chosen = -1;
  g_strlcpy(text, control->is_none ? "" : control->text, sizeof text);
  ui_next_width(width);
  if (control->kind == CONTROL_FIXED) ui_label(control->text, UI_DIM);
  if (control->kind == CONTROL_NUMBERS || control->kind == CONTROL_COLOR) draw_numeric(window, control, width);
  if (control->kind == CONTROL_SWITCH && ui_checkbox("##switch", &on))
    send_text(window, control, on ? "true" : "false");
  if (control->kind == CONTROL_CHOICE) chosen = ui_combo(control->text, control->choices);
  if (chosen >= 0) send_text(window, control, control->choices[chosen]);
  if (control->kind == CONTROL_TEXT && ui_input(text, sizeof text, "none", false)) send_text(window, control, text);
}

static void draw_control(Window *window, const Control *control) {
  float whole = ui_free_width(), button = 1.75F * ui_em();
  ui_push_id(control->pin);
  // Under "clearcoat", clearcoat_roughness is roughness.
  const char *label = control->label, *group = control->group;
  if (group && g_str_has_prefix(label, group) && label[strlen(group)] == '_') label += strlen(group) + 1;
  g_autofree char *help = control->help ? g_strconcat(control->label, ": ", control->help, NULL) : NULL;
  ui_clipped_label(label, control->edited ? UI_EDITED : UI_TEXT, LABEL_SHARE * whole - 0.3F * ui_em());
  ui_tooltip(help);
  ui_same_line(LABEL_SHARE * whole);
  draw_widget(window, control,
              (1 - LABEL_SHARE) * whole - button * (float)((control->can_clear || control->first_value) + 1));
  if (control->can_clear) {
    ui_same_line(0);
    if (ui_button("×", true)) send_text(window, control, "none");
    ui_tooltip("Set it to none");
  }
  if (control->first_value) {
    ui_same_line(0);
    if (ui_button("+", true)) send_text(window, control, control->first_value);
    ui_tooltip("Give it a value");
  }
  if (control->edited) {
    ui_same_line(whole - button + 0.25F * ui_em());
    if (ui_button("↺", true)) window_send(window, (Order){.kind = ORDER_REVERT, .name = control->pin});
    ui_tooltip("Not saved. Go back to what the script or file says");
  }
  ui_pop_id();
}

void controls_draw(Window *window, const Section *section, bool with_groups) {
  const Control *controls = (const Control *)section->controls->data;
  bool is_open = true;
  ui_push_id(section->id);
  for (guint i = 0; i < section->controls->len; i++) {
    if (!controls[i].group == with_groups) continue;
    if (with_groups && (!i || g_strcmp0(controls[i].group, controls[i - 1].group) != 0))
      is_open = ui_fold(controls[i].group, controls[i].group_is_used);
    if (is_open) draw_control(window, &controls[i]);
  }
  ui_pop_id();
}
