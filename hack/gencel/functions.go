package main

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

// function is one definition in a .cel file.
type function struct {
	parameters []string
	body       string
}

// functions holds the definitions by name.
type functions map[string]function

var (
	definitionStart = regexp.MustCompile(`(?m)^def `)
	definition      = regexp.MustCompile(`(?s)^(\w+)\(([\w, ]*)\) =(.*)$`)
)

// readFunctions reads every .cel file of a folder.
func readFunctions(folder fs.FS) (functions, error) {
	names, err := fs.Glob(folder, "*.cel")
	if err != nil {
		return nil, err
	}

	all := functions{}
	for _, name := range names {
		text, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		if err := all.add(string(text)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}

	return all, nil
}

// add reads the definitions of one file. A body ends where the next definition starts.
func (all functions) add(file string) error {
	sections := definitionStart.Split(withoutComments(file), -1)
	if stray := strings.TrimSpace(sections[0]); stray != "" {
		return fmt.Errorf("%q is outside any definition", stray)
	}

	for _, section := range sections[1:] {
		parts := definition.FindStringSubmatch(section)
		if parts == nil {
			header, _, _ := strings.Cut(section, "\n")
			return fmt.Errorf("%q is no definition; write def name(a, b) = expression", "def "+header)
		}

		name, parameters, body := parts[1], parts[2], parts[3]
		if _, taken := all[name]; taken {
			return fmt.Errorf("%s is defined twice", name)
		}

		all[name] = function{
			parameters: strings.Fields(strings.ReplaceAll(parameters, ",", " ")),
			body:       strings.TrimSpace(strings.ReplaceAll(body, "\n  ", "\n")),
		}
	}

	return nil
}
