package gosource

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
