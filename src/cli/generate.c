// moonlit generate: the manual's pages, the editor's files, the man page and bash completion.
#include "base/suggest.h"
#include "cli/commands.h"
#include "import/presets.h"
#include "reference/reference.h"
#include "scene/settings.h"
#include "session/subject.h"

static const char about_status[] =
    "Exit status: 0 done, 1 failed, 2 wrong usage. Results go to stdout, and messages to stderr.";

// Shown once, not under every command.
static bool is_common(const Flag *flag) { return flag_applies(flag, &commands[VIEW]); }

// A command's own flags, or without a command the common ones.
static void write_flags(GString *out, const Command *command, const char *heading, const char *before,
                        const char *between, const char *after) {
  for (const Flag *flag = flags; flag->name; flag++) {
    g_autofree char *usage = flag_usage(flag);
    if (command ? !flag_applies(flag, command) || is_common(flag) : !is_common(flag)) continue;
    g_string_append_printf(out, "%s%s%s%s%s%s", heading, before, usage, between, flag->help, after);
    heading = "";
  }
}

static void write_markdown(GString *out) {
  static const char table[] = "\n| Option | |\n|---|---|\n";
  g_string_append_printf(out,
                         "# Commands\n\n"
                         "Made by `./dev docs` from the table that parses them.\n\n"
                         "%s\n\n"
                         "%s\n\n"
                         "## Options of every command that runs a scene\n",
                         about_scenes, about_status);
  write_flags(out, NULL, table, "| `", "` | ", " |\n");
  for (const Command *command = commands; command < commands + COMMAND_COUNT; command++) {
    g_string_append_printf(out, "\n## moonlit %s%s%s\n\n%s\n", command->name, command->operands[0] ? " " : "",
                           command->operands, command->help);
    write_flags(out, command, table, "| `", "` | ", " |\n");
  }
}

static void write_man(GString *out) {
  g_string_append_printf(out,
                         ".TH MOONLIT 1 \"\" \"moonlit %s\"\n"
                         ".SH NAME\n"
                         "moonlit - %s\n"
                         ".SH SYNOPSIS\n"
                         ".B moonlit\n"
                         "COMMAND ... [OPTIONS]\n"
                         ".SH DESCRIPTION\n"
                         "%s\n"
                         ".SH COMMANDS\n",
                         MOONLIT_VERSION, tagline, about_scenes);
  for (const Command *command = commands; command < commands + COMMAND_COUNT; command++) {
    g_string_append_printf(out, ".SS %s %s\n%s\n", command->name, command->operands, command->help);
    write_flags(out, command, "", ".TP\n.B ", "\n\\&", "\n");
  }
  write_flags(out, NULL, ".SH OPTIONS\nEvery command that runs a scene takes these.\n", ".TP\n.B ", "\n\\&", "\n");
  g_string_append_printf(out, ".SH EXIT STATUS\n%s\n", about_status);
  g_string_replace(out, "-", "\\-", 0);
}

static void write_completion(GString *out) {
  g_auto(GStrv) scripts = shipped_scripts();
  g_auto(GStrv) presets = preset_names(false);
  g_autofree char *script_names = g_strjoinv(" ", scripts);
  g_autofree char *preset_list = g_strjoinv(" ", presets);
  g_autofree char *views = g_strjoinv(" ", (char **)view_names);
  g_string_append(out, "# Bash completion for moonlit.\n"
                       "_moonlit() {\n"
                       "  local word=${COMP_WORDS[COMP_CWORD]} options\n"
                       "  case ${COMP_WORDS[1]} in\n");
  for (const Command *command = commands + COMMAND_COUNT; command-- > commands;) {
    g_string_append_printf(out, "    %s) options='--help", command == &commands[VIEW] ? "*" : command->name);
    for (const Flag *flag = flags; flag->name; flag++)
      if (flag_applies(flag, command)) g_string_append_printf(out, " %s", flag->name);
    g_string_append(out, "' ;;\n");
  }
  g_string_append_printf(out, "  esac\n  local words='%s %s'\n  [[ $COMP_CWORD == 1 ]] && words+='", script_names,
                         preset_list);
  for (int i = 0; i < COMMAND_COUNT; i++) g_string_append_printf(out, " %s", commands[i].name);
  g_string_append_printf(out,
                         "'\n"
                         "  [[ ${COMP_WORDS[COMP_CWORD - 1]} == -* ]] && words=\n"
                         "  [[ ${COMP_WORDS[COMP_CWORD - 1]} == --view ]] && words='%s'\n"
                         "  [[ $word == -* ]] && words=$options\n"
                         "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\"; [[ $word == -* ]] || "
                         "compgen -f -- \"$word\")\n"
                         "}\n"
                         "complete -o filenames -F _moonlit moonlit\n",
                         views);
}

static const char *const document_names[] = {"reference", "commands", "stubs", "schema", "man", "completion", NULL};
static void (*const document_writers[])(GString *out) = {
    reference_write_manual, write_markdown, reference_write_stubs,
    reference_write_schema, write_man,      write_completion};

bool job_generate_usage(const Options *options, Error *error) {
  const char *name = options_operand(options, 0);
  return choice_index(document_names, name) >= 0 || fail(error, "cannot generate '%s'", name) ||
         suggest_among(name, document_names, error);
}

bool job_generate(const Options *options, Error *error) {
  g_autoptr(GString) out = g_string_new("");
  document_writers[choice_index(document_names, options_operand(options, 0))](out);
  fputs(out->str, stdout);
  return true;
}
