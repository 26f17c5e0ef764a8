// Command gencel writes the long CEL expressions of apis/ from the functions in apis/cel.
//
// Kubernetes lets nobody define a CEL function, and a marker must fit on one line.
// So what is long or repeated is defined once, in a .cel file:
//
//	// isSmall is true for up to 9.
//	def isSmall(n) =
//	  n <= 9
//
// A marker or a policy calls it in a +cel: comment, which may go on over several
// lines. gencel inlines the calls, and rewrites the expression that comes next:
//
//	// +cel: isSmall(self.size)
//	// +kubebuilder:validation:XValidation:rule=`self.size <= 9`,message="is too large"
//
//	# +cel: isSmall(object.spec.size)
//	- expression: |-
//	    object.spec.size <= 9
//
// The markers and the policies thus stay plain, and need no tool of ours to be used.
// Strings or lists that are joined by + become one literal, since a server estimates
// the cost of a regular expression only from a literal.
//
// Run it from the root of the repository.
package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)

	stale, err := staleFiles("apis")
	if err != nil {
		log.Fatal("gencel: ", err)
	}

	for path, text := range stale {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			log.Fatal("gencel: ", err)
		}
	}
}

// staleFiles returns, by path, the right text of each file beneath apis that has another.
func staleFiles(apis string) (map[string]string, error) {
	functions, err := readFunctions(os.DirFS(filepath.Join(apis, "cel")))
	if err != nil {
		return nil, err
	}

	stale := map[string]string{}
	for _, pattern := range []string{"*/*/*.go", "policies/*.yaml"} {
		names, err := fs.Glob(os.DirFS(apis), pattern)
		if err != nil {
			return nil, err
		}

		for _, name := range names {
			path := filepath.Join(apis, name)
			before, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}

			after, err := functions.rewrite(string(before))
			if err != nil {
				return nil, fmt.Errorf("%s:%w", path, err)
			}
			if after != string(before) {
				stale[path] = after
			}
		}
	}

	return stale, nil
}
