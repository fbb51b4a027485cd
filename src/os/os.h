// What GLib has no portable form of. Each system has one file: linux.c, macos.c and windows.c, of which the first
// two share posix.c. Paths are UTF-8. A function that fails sets errno, unless it says otherwise.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// The process

// Call it first. The standard streams are then open and binary, and a broken limit on a file's size is an error.
void os_start(void);
char *os_program_path(void);
// Whether a file manager started the program, so that nobody will read what it prints. It then has no terminal.
bool os_leave_own_terminal(void);
// Shows a message to the user of such a program, and waits until it has been read.
void os_alert(const char *message);
bool os_is_terminal(FILE *stream);
// The next Ctrl-C, or request to end, only sets the flag and shows `notice` in the terminal.
void os_catch_interrupt(const char *notice);
bool os_was_interrupted(void);
// Moves stdin and stdout to streams that no child inherits. stdin is then empty, and stdout goes to stderr.
bool os_take_standard_streams(FILE **in, FILE **out);

// Memory and threads

double os_memory_limit(void);  // the most bytes that the process can have
// With the last, any thread can reuse a block, but threads that allocate much wait for each other.
typedef enum OsKeeping { OS_KEEP_IMAGES, OS_KEEP_EVERYTHING, OS_KEEP_FOR_ALL_THREADS } OsKeeping;
// Has the allocator keep freed blocks, where it can be told to. Fresh pages cost more than filling them does.
void os_keep_freed_memory(OsKeeping keeping);
// Touching a large block's pages for the first time is quicker if they are huge.
void os_prefer_huge_pages(void *block, size_t bytes);
int os_core_count(void);  // those that the process may use
// As g_thread_new, but with a stack as large as the main thread's.
GThread *os_thread_new(const char *name, GThreadFunc run, void *user);

// Lets another thread break in on the one that opens it, which stands still while `interruption` runs. That may
// happen anywhere, so it must not lock or allocate. Now and then an interruption is lost.
typedef struct OsThread OsThread;
OsThread *os_thread_open(void (*interruption)(void *user), void *user);
void os_thread_interrupt(OsThread *thread);
double os_thread_seconds(const OsThread *thread);  // how long it has run; only it, or its interruption, may ask
void os_thread_close(OsThread *thread);

// Other programs and libraries

// Writing to a child that has ended is then an error, and does not end this process.
void os_survive_broken_pipes(void);
// For a child of g_spawn with G_SPAWN_DO_NOT_REAP_CHILD. Returns whether it succeeded.
bool os_child_wait(GPid child);
void os_child_kill(GPid child);
// It stays loaded. On failure `cause` is set, and the caller frees it.
void *os_library_open(const char *path, char **cause);
void *os_library_symbol(void *library, const char *name);

// Files

typedef struct OsFile {
  bool is_plain, is_folder;  // a device or a pipe is neither
  bool is_protected;         // against writing, even by one who may do anything
  unsigned permissions, links;
  uint64_t device, index, bytes;
  int64_t modified, changed;  // nanoseconds since 1970: of its content, and of anything about it
} OsFile;

bool os_file_at(const char *path, OsFile *file);  // follows links
bool os_file_of(int descriptor, OsFile *file);
static inline bool os_file_is_same(const OsFile *a, const OsFile *b) {
  return a->device == b->device && a->index == b->index;
}
// Whether it shows a process's environment or memory, as those in /proc do.
bool os_file_describes_process(const char *path);

// Turns the system's own separators into "/", in place.
char *os_use_slashes(char *path);
// False for a name that the system takes for a device, a stream, or another name.
bool os_name_is_plain(const char *name);
// Absolute, with every link followed and in the letter case that the disk has. NULL unless it exists.
char *os_real_path(const char *path);
bool os_is_link(const char *path);

// Opens a file for reading and writing that no child inherits, and makes it if it is missing. With `must_be_new`
// it fails if the file exists. These return a descriptor, or -1.
int os_create(const char *path, bool must_be_new);
// A file that needs no room beside the user's, and is gone once closed.
int os_create_scratch(void);
// A file in `folder` that nobody sees. Only some systems and disks have those.
int os_create_nameless(const char *folder);
bool os_name_nameless(int descriptor, const char *path);  // fails if `path` exists
char *os_path_of_nameless(int descriptor);                // by which a child can open it
void os_set_permissions(int descriptor, unsigned permissions);
// Both make a new file that takes no room of its own, on the disks that can. A clone is copied when it is written
// to. A link is a second name, and the file is then read-only; Windows has none, since it could not remove such a
// file.
bool os_clone(const char *original, const char *path);
bool os_link_protected(const char *original, const char *path);
// Renames in one step, even over a file that is being read.
bool os_replace(const char *from, const char *to);

typedef enum OsLock { OS_UNLOCKED, OS_LOCK_SHARED, OS_LOCK_ALONE } OsLock;
// Takes the place of the descriptor's lock, and ends with it. If it would have to wait, errno is EWOULDBLOCK.
bool os_lock(int descriptor, OsLock lock, bool waits);

// OpenGL 3.3 core or later, without a window. These do not set errno.

typedef struct OsGl OsGl;
typedef void (*OsGlFunction)(void);
int os_gl_count_devices(void);  // GPUs come first
// The name of a device that is a GPU, for when it cannot be opened; NULL for any other.
const char *os_gl_gpu_name(int device);
// What to do if no device can be opened.
const char *os_gl_advice(void);
// It reports resets, if the driver can, and has the objects of `shared`, which may be NULL. The thread's current
// context stays as it is.
OsGl *os_gl_open(int device, bool is_debug, const OsGl *shared);
bool os_gl_make_current(OsGl *gl);
void os_gl_release(OsGl *gl);
OsGlFunction os_gl_function(const char *name);  // of the current context
void os_gl_close(OsGl *gl);                     // once it is released
void os_gl_leave_thread(void);                  // when it has no current context, and may end
