package main

import (
	"errors"
	oops "errors"
	"fmt"
	"io"
	"log"
	"regexp"
	"slices"
	"strconv"
	"time"
)

const widest = 300

type logger struct{}

func (logger) Errorf(format string, values ...any) { log.Printf(format, values...) }

type level int

func (level) String() string { return "high" }

func made(l loom) error {
	logger{}.Errorf("only named like one")
	log.Print(errors.New("only logged"))

	switch l.Width {
	case 1:
		return oops.New("too " + "narrow") // want {too narrow}
	case 2:
		return fmt.Errorf( // want {width} %d {is over 300}
			"width %d is over %d", l.Width, widest)
	case 3:
		return errors.New(l.Name + " is taken") // want %s {is taken}
	case 4:
		return fmt.Errorf("tension is %v", level(2)) // want {tension is} %v
	case 5:
		return fmt.Errorf("%[2]s before %[1]s", "weft", "warp") // want %[2]s {before} %[1]s
	case 6:
		return errors.New("幅が不正です") // want {幅が不正です}
	case 7:
		return fmt.Errorf("over 100%% of %q", "silk") // want {over 100% of "silk"}
	}

	early := errors.New("made ahead of its condition") // want {made ahead of its condition} (shared)
	if l.Width < 0 {
		return early
	}
	return nil
}

var (
	errTangled = errors.New("tangled")
	errIdle    = errors.New("idle")
)

func sentinels(l loom) error {
	if err := state(l); errors.Is(err, errIdle) {
		return nil
	}

	switch l.Width {
	case 1:
		return errTangled // want {tangled}
	case 2:
		return fmt.Errorf("%w at %s", errTangled, l.Name) // want {tangled at} %s
	case 3:
		return io.EOF // want io.EOF
	}
	return nil
}

func state(l loom) error {
	if l.Name == "" {
		return errIdle
	}
	return nil
}

type tooMany struct{ count int }

func (e tooMany) Error() string { return fmt.Sprintf("%d yarns are too many", e.count) }

type flaw struct{ part, why string }

func (e *flaw) Error() string { return "flaw in " + e.part + ": " + e.why }

func (e *flaw) copy() *flaw {
	if e == nil {
		return nil
	}
	return &flaw{part: e.part, why: e.why}
}

type bare struct{}

func (bare) Error() string { return "has no yarn" }

type phrase string

func (p phrase) Error() string { return string(p) }

type flaws struct{ all []error }

func (f *flaws) Error() string { return errors.Join(f.all...).Error() }

func ownTypes(l loom) error {
	switch l.Width {
	case 1:
		return tooMany{len(l.Yarns)} // want %d {yarns are too many}
	case 2:
		return (&flaw{part: "reed", why: "is bent"}).copy() // want flaw in reed: {is bent}
	case 3:
		return bare{} // want {has no yarn}
	case 4:
		return phrase("is unthreaded") // want {is unthreaded}
	}

	found := &flaws{}
	if l.Width == 5 {
		found.all = append(found.all, errors.New("kept in a list")) // want {kept in a list}
	}
	if len(found.all) > 0 {
		return found
	}
	return nil
}

func invalid(part, format string, values ...any) error {
	return fmt.Errorf(part+" is invalid: "+format, values...)
}

func require(ok bool, why string) error {
	if !ok {
		return errors.New(why)
	}
	return nil
}

func positive(part string, n int) error {
	if n <= 0 {
		return fmt.Errorf("%s must be positive", part) // want %s {must be positive}
	}
	return nil
}

func helpers(l loom) error {
	if l.Width == 1 {
		return invalid("width", "%d is odd", l.Width) // want {width is invalid:} %d {is odd}
	}
	if l.Width == 2 {
		return invalid("name", "too short") // want {name is invalid: too short}
	}

	return errors.Join(
		require(l.Name != "", "needs a name"),   // want {needs a name} (in require)
		require(l.Pause != "", "needs a pause"), // want {needs a pause} (in require)
		require(l.Pause != "0", "needs a pause"),
		positive("width", l.Width),
		positive("yarns", len(l.Yarns)),
	)
}

func yarn(name string) error {
	if name == "" {
		return errors.New("yarn has no name") // want {yarn has no name}
	}
	return nil
}

func wrapped(l loom) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("loom %s: %w", l.Name, err)
		}
	}()

	for i, name := range l.Yarns {
		if err := yarn(name); err != nil {
			return fmt.Errorf("yarn %d: %w", i, err)
		}
	}
	if yarn(l.Name) != nil {
		return errors.New("replaces another") // want {replaces another} after "yarn has no name"
	}

	sofar := yarn(l.Pause)
	if l.Width == 1 {
		return fmt.Errorf("has its own condition; also %v", sofar) // want {has its own condition; also} %v
	}
	return sofar
}

func libraries(l loom) error {
	if _, err := time.ParseDuration(l.Pause); err != nil {
		return fmt.Errorf("bad pause: %w", err) // want {bad pause:} %w
	}
	if _, err := strconv.Atoi(l.Name); err != nil {
		return err // want the error of strconv.Atoi
	}
	if _, err := strconv.ParseBool(l.Name); err != nil {
		return errors.Join(err, errors.New("is no flag")) // want {is no flag}
	}

	_, err := regexp.Compile(l.Name) // want handoff regexp
	return err
}

var checks = map[string]func(loom) error{
	"wide": func(l loom) error {
		if l.Width > widest {
			return errors.New("from a table") // want {from a table}
		}
		return nil
	},
}

var limits = []struct {
	width int
	why   string
}{{10, "wider than a band"}, {90, "wider than a rug"}}

func tables(l loom) error {
	for _, limit := range limits {
		if l.Width > limit.width {
			return errors.New(limit.why) // want {wider than a band} (shared) | {wider than a rug} (shared)
		}
	}
	return checks[l.Name](l)
}

type rule interface{ check(loom) error }

type used struct{}

func (used) check(loom) error { return errors.New("through an interface") } // want {through an interface} (shared)

type neverMade struct{}

func (neverMade) check(loom) error { return errors.New("of a type that is never made") }

func retry(try func() error) error { return try() }

func among[T comparable](value T, all ...T) error {
	if !slices.Contains(all, value) {
		return fmt.Errorf("%v is unknown", value) // want %v {is unknown}
	}
	return nil
}

func collect(l loom, into *[]error) {
	if l.Width == 1 {
		*into = append(*into, errors.New("through a pointer")) // want {through a pointer}
	}
}

// nested has more paths through it than could be followed one by one.
func nested(l loom, errs []error) []error {
	if l.Width == 0 {
		return append(errs, errors.New("at any depth")) // want {at any depth}
	}

	l.Width--
	errs = nested(l, nested(l, nested(l, nested(l, nested(l, nested(l, errs))))))
	return slices.Concat(errs, around(l), around(l), around(l), around(l), around(l), around(l), around(l))
}

func around(l loom) []error { return nested(l, nested(l, nested(l, nested(l, nested(l, nil))))) }

func indirect(l loom) error {
	errs := []error{errors.Join(around(l)...), rule(used{}).check(l), among(l.Width, 1, 2), among(l.Name, "a")}
	collect(l, &errs)
	errs = slices.AppendSeq(errs, func(yield func(error) bool) {
		if l.Width == 3 {
			yield(errors.New("through an iterator")) // want {through an iterator}
		}
	})

	done := make(chan error, 1)
	go func() {
		done <- retry(func() error {
			if l.Width == 2 {
				return errors.New("through a channel") // want {through a channel}
			}
			return nil
		})
	}()
	return errors.Join(append(errs, <-done)...)
}
