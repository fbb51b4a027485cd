// Ctrl+S: the edits go into the script and the material files, and stop being edits.
#pragma once

#include "viewer/edits/edits.h"

// Writes all or nothing. The session must have run the script as it is on disk, and runs it again afterwards; its
// subject may then be a local copy. `outcome` gets a sentence for the user.
bool edits_save(Edits *edits, Session *session, GString *outcome, Error *error);
// Whether the script on disk is not the one that made the scene.
bool edits_script_is_stale(const Edits *edits, const Session *session);
// Whether the subject is moonlit's own, so that saving makes a local copy.
bool subject_is_shipped(const Subject *subject);
