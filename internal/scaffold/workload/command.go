package workload

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// launchers run the program that follows them.
	launchers   = []string{"exec", "env", "tini", "tini-static", "dumb-init", "catatonit", "go-runner"}
	shells      = []string{"sh", "bash", "ash", "dash"}
	scriptFlag  = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
	assignment  = regexp.MustCompile(`^[A-Za-z_]\w*=`)
	redirection = regexp.MustCompile(`^(?:[\d&]?>>?|<)(.*)`)
)

// splitCommand returns the program that a container's words run in the end, and its arguments. Variables that are
// assigned on the way go into e. hasProgram says that the first word is not an argument of the image's entrypoint.
func splitCommand(words []string, hasProgram bool, e environment) (executable string, arguments []string) {
	if len(words) == 0 {
		return "", nil
	}
	first, rest := path.Base(words[0]), words[1:]

	switch script := slices.IndexFunc(rest, scriptFlag.MatchString) + 1; {
	case hasProgram && assignment.MatchString(words[0]):
		name, value, _ := strings.Cut(words[0], "=")
		e.set(name, value, true)
		return splitCommand(rest, true, e)

	case slices.Contains(shells, first) && script > 0 && script < len(rest):
		parameters := rest[min(script+2, len(rest)):] // the word after the script is its $0
		return splitCommand(mainCommand(rest[script], parameters, e), true, e)

	case slices.Contains(shells, first), hasProgram && slices.Contains(launchers, first):
		for len(rest) > 0 && strings.HasPrefix(rest[0], "-") {
			rest = rest[1:]
		}
		return splitCommand(rest, true, e)

	case hasProgram, path.IsAbs(words[0]), strings.HasPrefix(words[0], "./"):
		return first, withoutRedirections(rest)
	}
	return "", withoutRedirections(words)
}

// withoutRedirections drops such words as 2>&1, which manifests have even where there is no shell.
func withoutRedirections(words []string) []string {
	var kept []string
	for i := 0; i < len(words); i++ {
		switch match := redirection.FindStringSubmatch(words[i]); {
		case match == nil:
			kept = append(kept, words[i])
		case match[1] == "":
			i++ // the file is the next word
		}
	}
	return kept
}

const quotedPattern = `"(?:\\.|[^"\\])*"|'[^']*'|\\.`

var (
	shellToken = regexp.MustCompile(`#.*|(?:` + quotedPattern + `|\$\([^)]*\)|>&|&>|[^\s;&|'"\\])+|[;&|\n]+`)
	shellPiece = regexp.MustCompile(quotedPattern + `|[^'"\\]+`)
)

// mainCommand returns the words of a script's last command. Of a pipeline, that is the first part.
func mainCommand(script string, parameters []string, e environment) []string {
	var words []string
	var separator string

	for _, token := range shellToken.FindAllString(strings.ReplaceAll(script, "\\\n", ""), -1) {
		switch {
		case strings.ContainsAny(token[:1], ";&|\n") && !redirection.MatchString(token):
			separator = strings.TrimSpace(token) + ";"
			continue
		case token[0] == '#', separator == "|;", separator == "||;":
			continue
		case separator != "":
			words, separator = nil, ""
		}

		if strings.Trim(token, `"`) == "$@" {
			words = append(words, parameters...)
		} else {
			words = append(words, e.shellWord(token))
		}
	}
	return words
}

// shellWord returns a word without its quotes, and with its variables filled in.
func (e environment) shellWord(token string) string {
	value := func(name string) string {
		if value, found := e.values[name]; found {
			return value
		}
		if e.unknown[name] != "" {
			return "$(" + name + ")"
		}
		return ""
	}

	return shellPiece.ReplaceAllStringFunc(token, func(piece string) string {
		switch piece[0] {
		case '\\':
			return piece[1:]
		case '\'':
			return piece[1 : len(piece)-1]
		case '"':
			piece = strings.ReplaceAll(piece[1:len(piece)-1], `\"`, `"`)
		}
		return os.Expand(piece, value)
	})
}
