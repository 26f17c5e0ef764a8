// Command recordapi writes the public API of a module to standard output, as
// export data that `apidiff -m` reads.
//
//	recordapi FOLDER
//
// `apidiff -m -w` writes the same format, but with the internal packages, and with
// the paths of the machine that it ran on. This file can be committed.
package main

import (
	"archive/zip"
	"errors"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: recordapi FOLDER")
	}

	if err := record(os.Stdout, os.Args[1]); err != nil {
		log.Fatal("recordapi: ", err)
	}
}

func record(out io.Writer, folder string) error {
	config := &packages.Config{Dir: folder, Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}
	loaded, err := packages.Load(config, "./...")
	if err != nil {
		return err
	}
	if len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
		return errors.New("the folder must hold a module that compiles")
	}
	slices.SortFunc(loaded, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })

	archive := zip.NewWriter(out)
	entry, err := archive.Create("module")
	if err != nil {
		return err
	}
	if _, err := io.WriteString(entry, loaded[0].Module.Path); err != nil {
		return err
	}

	for _, pkg := range loaded {
		if !isPublic(pkg) {
			continue
		}

		entry, err := archive.Create(pkg.PkgPath + ".x")
		if err != nil {
			return err
		}
		// With no file set, no position is written.
		if err := gcexportdata.Write(entry, nil, pkg.Types); err != nil {
			return err
		}
	}

	return archive.Close()
}

// isPublic says whether another module can import the package, and finds a name in it.
func isPublic(pkg *packages.Package) bool {
	isInternal := slices.Contains(strings.Split(pkg.PkgPath, "/"), "internal")
	return !isInternal && pkg.Name != "main" && pkg.Types.Scope().Len() > 0
}
