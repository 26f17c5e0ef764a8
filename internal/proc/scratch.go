package proc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Scratch is a temporary folder that cannot outlive this process.
type Scratch struct {
	Dir   string
	guard *guard
	// leash is the writing end of the pipe that wrapped programs watch.
	leash *os.File
}

// removeFolder tries again, since a process that is being killed may still write.
const removeFolder = `for _ in 1 2 3 4 5; do chmod -R u+w "$1"; rm -rf "$1"; sleep 0.2; [ -e "$1" ] || exit; done`

// NewScratch makes a folder beneath parent, or the system's temporary folder.
// The caller must close it.
func NewScratch(parent string) (*Scratch, error) {
	dir, err := os.MkdirTemp(parent, "unhook-")
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	g, err := startGuard(`[ -e "$1" ] || exit; `+removeFolder, dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &Scratch{Dir: dir, guard: g}, nil
}

// Wrap returns a script that runs program, for a library that starts it as the
// leader of a process group. The group is killed when this process ends.
func (s *Scratch) Wrap(program string) (string, error) {
	pipe := filepath.Join(s.Dir, "leash")
	if s.leash == nil {
		err := makePipe(pipe)
		if err == nil {
			s.leash, err = os.OpenFile(pipe, os.O_RDWR, 0)
		}
		if err != nil {
			return "", err
		}
	}
	// Opening the pipe both ways first keeps the second open from blocking.
	script := fmt.Sprintf(`#!%s
if [ "$1" != --help ]; then
	exec 8<>%[2]s 9<%[2]s 8>&-
	(%[3]s; kill -s KILL -- -$$) <&9 >/dev/null 2>&1 &
fi
exec %[4]s "$@" 9<&-
`, shell, quote(pipe), awaitParent, quote(program))
	path := filepath.Join(s.Dir, filepath.Base(program))
	return path, writeExecutable(path, script)
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Kill kills the wrapped programs.
func (s *Scratch) Kill() {
	if s.leash != nil {
		_ = s.leash.Close()
	}
}

// Close kills the wrapped programs and removes the folder.
func (s *Scratch) Close() error {
	s.Kill()
	_ = os.RemoveAll(s.Dir) // the guard takes what is left, such as read-only folders
	s.guard.fire()
	return os.RemoveAll(s.Dir)
}
