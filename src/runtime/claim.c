/* Threads agree through a list, and processes through a POSIX record lock. That kind of lock works
 * over NFS, ends with its process however that dies, and does not pass to a fork. */
#include "runtime/claim.h"

#include "runtime/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Claim {
    struct Claim *next;
    Digest key;
    pid_t process; /* a fork inherits the list, but not the threads that would end its claims */
    int folder;
    const char *name;
    int file; /* the locked one, or negative */
} Claim;

static Claim *claims;

static bool try_among_threads(Claim *claim) {
    runtime_lock();
    const Claim *rival = claims;
    while (rival && !(digest_equal(rival->key, claim->key) && rival->process == claim->process))
        rival = rival->next;
    if (!rival) {
        claim->next = claims;
        claims = claim;
    }
    runtime_unlock();
    return !rival;
}

/* A holder removes the file as it leaves, so a lock counts only on the file that has the name. */
static bool is_current(const Claim *claim, int file) {
    struct stat locked;
    struct stat named;
    return fstat(file, &locked) == 0 && fstatat(claim->folder, claim->name, &named, 0) == 0 &&
           locked.st_ino == named.st_ino;
}

/* False if it is worth trying again. */
static bool try_among_processes(Claim *claim) {
    int file = openat(claim->folder, claim->name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC,
                      S_IRUSR | S_IWUSR);
    if (file < 0)
        return true;
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    bool is_taken = fcntl(file, F_SETLK, &whole) == 0 ? !is_current(claim, file)
                                                      : errno == EAGAIN || errno == EACCES;
    if (is_taken)
        close(file);
    else
        claim->file = file;
    return !is_taken;
}

static void release(void *data) {
    Claim *claim = data;
    if (claim->file >= 0) {
        unlinkat(claim->folder, claim->name, 0);
        close(claim->file);
    }
    runtime_lock();
    for (Claim **link = &claims; *link; link = &(*link)->next)
        if (*link == claim) {
            *link = claim->next;
            break;
        }
    runtime_unlock();
}

void claim_acquire(const Disk *disk, Digest key) {
    Claim *claim = NEW(scratch(), Claim);
    *claim = (Claim){.key = key,
                     .process = getpid(),
                     .folder = disk->folder,
                     .name = disk_file_name(key, FILE_LOCK),
                     .file = -1};
    job_defer(release, claim);
    while (!try_among_threads(claim))
        wait_a_moment("waiting for another thread's build");
    while (disk->folder >= 0 && !try_among_processes(claim))
        wait_a_moment("waiting for another process's build");
}
