package workload

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/draft"
)

// option is a flag or a variable, which the Deployment gives or the source defines. One with no Name is an argument
// that is no flag.
type option struct {
	Flag
	words name
	// value is what the program will see: the default, unless isGiven.
	value   string
	isGiven bool
	// written is the Deployment's words for a flag, until its value is changed.
	written []string
	// dashes go before a flag's name.
	dashes string
}

func (o *option) String() string { return o.dashes + o.Name }

func (o *option) set(value string) {
	if value != o.value {
		o.value, o.isGiven, o.written = value, true, nil
	}
}

// plan is a program's options while they are being changed.
type plan struct {
	Workload
	flags []Flag
	// options has the arguments in their order, and then the variables.
	options []*option
	notes   *draft.Notes
}

func (w Workload) plan(flags []Flag, notes *draft.Notes) *plan {
	p := &plan{Workload: w, flags: flags, notes: notes}
	p.readArguments()

	// Go's flag package reads no flag after a word that is none, so new ones go after the last that is there.
	end := len(p.options)
	for i, o := range p.options {
		if o.Name != "" {
			end = i + 1
		}
	}

	for _, variable := range slices.Sorted(maps.Keys(w.environment.values)) {
		p.options = append(p.options, &option{
			Flag: Flag{Name: variable, IsVariable: true}, value: w.environment.values[variable], isGiven: true,
		})
	}

	for _, flag := range flags {
		if !slices.ContainsFunc(p.options, func(o *option) bool { return o.isSameAs(flag) }) {
			p.options = slices.Insert(p.options, end, &option{Flag: flag, value: flag.Default, dashes: dashesOf(flag)})
			end++
		}
	}

	for _, o := range p.options {
		o.words = nameOf(o.Name)
		// A project's variables often start with its own name, as in KILN_WEBHOOK_PORT.
		if o.IsVariable && o.words.has(webhookWords) && !o.words[:1].has(serverWords+asideWords+switchWords) {
			o.words = o.words[1:]
		}
	}
	return p
}

func (f Flag) isSameAs(other Flag) bool {
	return f.Name == other.Name && f.IsVariable == other.IsVariable
}

func dashesOf(flag Flag) string {
	switch {
	case flag.IsVariable:
		return ""
	case len(flag.Name) == 1:
		return "-"
	}
	return "--"
}

var flagPattern = regexp.MustCompile(`(?s)^(--?)([A-Za-z][\w.-]*)(?:(=)(.*))?$`)

func isFlag(word string) bool { return flagPattern.MatchString(word) }

func (p *plan) readArguments() {
	for rest := p.arguments; len(rest) > 0; {
		o := &option{isGiven: true, written: rest[:1]}

		switch match := flagPattern.FindStringSubmatch(rest[0]); {
		case rest[0] == "--":
			o.written = rest
		case match != nil:
			o.dashes, o.Name, o.value = match[1], match[2], match[4]

			defined := slices.IndexFunc(p.flags, o.isSameAs)
			if defined >= 0 {
				o.Flag = p.flags[defined]
			}

			// A flag that the source does not show is taken to have a value, if one follows.
			switch takesValue := !o.IsBool && len(rest) > 1 && rest[1] != "--" && !isFlag(rest[1]); {
			case match[3] == "=":
			case takesValue:
				o.value, o.written = rest[1], rest[:2]
			default:
				o.value, o.IsBool = "true", true
			}
		}

		p.options = append(p.options, o)
		rest = rest[len(o.written):]
	}
}

// keepDefined drops the arguments that are not among the flags, and has the others written as --name=value.
func (p *plan) keepDefined() {
	p.options = lists.Filter(p.options, func(o *option) bool {
		return o.IsVariable || slices.ContainsFunc(p.flags, o.isSameAs)
	})
	for _, o := range p.options {
		o.written, o.dashes = nil, dashesOf(o.Flag)
	}
}

// where returns the flags and the variables that fit.
func (p *plan) where(fits func(*option) bool) []*option {
	return lists.Filter(p.options, func(o *option) bool { return o.Name != "" && fits(o) })
}

// leaveOut drops the options that are given and fit. It notes them, and others for the same reason, in one line.
func (p *plan) leaveOut(reason string, fits func(*option) bool, others ...string) {
	dropped := p.where(func(o *option) bool { return o.isGiven && fits(o) })
	p.options = lists.Filter(p.options, func(o *option) bool { return !slices.Contains(dropped, o) })

	names := lists.Distinct(append(lists.Map(dropped, (*option).String), others...))
	if len(names) == 0 {
		return
	}

	const named = 3
	list := strings.Join(lists.First(names, named), ", ")
	if len(names) > named {
		list += fmt.Sprintf(" and %d more", len(names)-named)
	}
	p.notes.LeaveOut("%s of %s: %s", list, p.name, reason)
}

func (p *plan) args() []string {
	var args []string
	for _, o := range p.options {
		switch {
		case o.written != nil:
			args = append(args, o.written...)
		case o.isGiven && !o.IsVariable:
			args = append(args, o.String()+"="+o.value)
		}
	}
	return args
}

// env returns nil if there are no variables.
func (p *plan) env() map[string]string {
	variables := p.where(func(o *option) bool { return o.IsVariable && o.isGiven })
	if len(variables) == 0 {
		return nil
	}

	env := map[string]string{}
	for _, o := range variables {
		env[o.Name] = o.value
	}
	return env
}
