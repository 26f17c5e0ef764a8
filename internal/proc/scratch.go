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
	Dir string

	guard *guard
	// pipe is the writing end of the named pipe that wrapped programs watch.
	pipe *os.File
}

// removeFolder is a script that tries several times, since a process that is being killed may still write.
const removeFolder = `[ -e "$1" ] || exit; ` +
	`for _ in 1 2 3 4 5; do chmod -R u+w "$1"; rm -rf "$1"; sleep 0.2; [ -e "$1" ] || exit; done`

// NewScratch makes a folder beneath parent, or beneath the system's temporary
// folder if parent is empty. The caller must close it.
func NewScratch(parent string) (*Scratch, error) {
	dir, err := os.MkdirTemp(parent, "unhook-")
	if err != nil {
		return nil, err
	}

	// The guard runs in another working folder.
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}

	guard, err := startGuard(removeFolder, absolute)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &Scratch{Dir: absolute, guard: guard}, nil
}

// wrapper is a script that leaves a guard in the background, and then becomes the
// program. Opening the pipe both ways first keeps the second open from blocking.
// A call for --help, as envtest makes, leads no group and ends by itself.
const wrapper = `#!%[1]s
if [ "$1" != --help ]; then
	exec 8<>%[2]s 9<%[2]s 8>&-
	(%[3]s; kill -s KILL -- -$$) <&9 >/dev/null 2>&1 &
fi
exec %[4]s "$@" 9<&-
`

// Wrap returns a script that runs program, for a library that starts it as the
// leader of a process group. The group is killed when this process ends.
func (s *Scratch) Wrap(program string) (string, error) {
	if s.pipe == nil {
		if err := s.openPipe(); err != nil {
			return "", err
		}
	}

	path := filepath.Join(s.Dir, filepath.Base(program))
	script := fmt.Sprintf(wrapper, shell, quote(s.pipe.Name()), awaitParent, quote(program))
	return path, writeExecutable(path, script)
}

func (s *Scratch) openPipe() (err error) {
	path := filepath.Join(s.Dir, "guard.pipe")
	if err := makePipe(path); err != nil {
		return err
	}

	s.pipe, err = os.OpenFile(path, os.O_RDWR, 0)
	return err
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Kill kills the wrapped programs.
func (s *Scratch) Kill() {
	if s.pipe != nil {
		_ = s.pipe.Close()
	}
}

// Close kills the wrapped programs and removes the folder.
func (s *Scratch) Close() error {
	s.Kill()

	_ = os.RemoveAll(s.Dir) // the guard removes what is left, such as read-only folders
	s.guard.trigger()
	return os.RemoveAll(s.Dir)
}
