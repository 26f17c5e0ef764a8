package gosource

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Command is a `go run` command, taken apart.
type Command struct {
	// Go is the go tool, as the command names it.
	Go string
	// Dir is where it works, after any -C. Env is its whole environment.
	Dir string
	Env []string
	// Flags are the build flags, such as -tags=x, each in one word.
	Flags []string
	// Program is one package, or else its .go files.
	Program []string
	// Arguments are the program's own.
	Arguments []string
}

// MainModule is the pattern for all the packages of the module that the program is in.
const MainModule = "main module"

// The flags of `go run`.
var (
	valueFlags = strings.Fields("asmflags buildmode compiler covermode coverpkg exec gccgoflags gcflags " +
		"installsuffix ldflags mod modfile overlay p pgo pkgdir tags toolexec")
	boolFlags = strings.Fields("asan buildvcs cover linkshared modcacherw msan race trimpath")
	// idleFlags change nothing in the program that is built.
	idleFlags = strings.Fields("a json v work x")
)

var (
	errNotGoRun  = errors.New("its command is not `go run`")
	errNoProgram = errors.New("its `go run` names no program")
)

// ParseCommand takes apart a command that is run in dir. An error is a clause for [Source.Unseen].
func ParseCommand(words []string, dir string, env []string) (Command, error) {
	if filepath.Base(words[0]) != "go" {
		return Command{}, errNotGoRun
	}

	dir, err := filepath.Abs(dir)
	if err != nil {
		return Command{}, err
	}
	c := Command{Go: words[0], Dir: dir, Env: env}
	if c.Go != "go" {
		c.Go = within(dir, c.Go)
	}

	// go takes one -C, on either side of the verb.
	rest := c.takeFolder(words[1:])
	if len(rest) == 0 || rest[0] != "run" {
		return Command{}, errNotGoRun
	}
	if rest = rest[1:]; c.Dir == dir {
		rest = c.takeFolder(rest)
	}

	if c.Dir, err = filepath.EvalSymlinks(c.Dir); err != nil {
		return Command{}, errors.New("the folder of its command does not exist")
	}
	if rest, err = c.takeFlags(rest); err != nil {
		return Command{}, err
	}
	return c, c.takeProgram(rest)
}

// within does not clean the path, since ".." after a symbolic link is not the folder before it.
func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path
}

func (c *Command) takeFolder(words []string) (rest []string) {
	if len(words) == 0 || FlagName(words[0]) != "C" {
		return words
	}

	folder, rest := flagValue(words)
	c.Dir = within(c.Dir, folder)
	return rest
}

func (c *Command) takeFlags(words []string) (rest []string, err error) {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		switch name := FlagName(words[0]); {
		case words[0] == "--":
			return words[1:], nil
		case slices.Contains(valueFlags, name):
			var value string
			value, words = flagValue(words)
			c.Flags = append(c.Flags, "-"+name+"="+value)
		case slices.Contains(boolFlags, name):
			c.Flags, words = append(c.Flags, "-"+strings.TrimLeft(words[0], "-")), words[1:]
		case slices.Contains(idleFlags, name):
			words = words[1:]
		default:
			return nil, fmt.Errorf("unhook does not know the flag -%s of its `go run`; leave that out", name)
		}
	}
	return words, nil
}

// FlagName returns "tags" for -tags, --tags or -tags=x, and nothing for a word that is no flag.
func FlagName(word string) string {
	if !strings.HasPrefix(word, "-") {
		return ""
	}

	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return name
}

// flagValue returns the value of the flag that words start with, in either spelling.
func flagValue(words []string) (value string, rest []string) {
	if _, value, joined := strings.Cut(words[0], "="); joined || len(words) == 1 {
		return value, words[1:]
	}
	return words[1], words[2:]
}

func (c *Command) takeProgram(words []string) error {
	if len(words) == 0 {
		return errNoProgram
	}

	count := 0
	for count < len(words) && strings.HasSuffix(words[count], ".go") {
		count++
	}

	isPath := count > 0 || strings.HasPrefix(words[0], ".") || filepath.IsAbs(words[0])
	if !isPath && strings.Contains(words[0], "@") {
		return errors.New("its `go run` names a version; run the program from a checkout")
	}

	count = max(count, 1)
	c.Program, c.Arguments = words[:count:count], words[count:]
	return nil
}
