package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/program/code"
	"github.com/unhook/unhook/internal/scaffold/shipped"
)

// hook is how a program may know one webhook of a registration.
type hook struct{ name, registration, path string }

func hooksOf(c shipped.Component) []hook {
	var hooks []hook
	for _, registration := range lists.Filter(c.Objects, shipped.IsRegistration) {
		for _, each := range registration.Node.Get("webhooks").Items() {
			served := shipped.PathOf(each.Get("clientConfig"))
			hooks = append(hooks, hook{each.Get("name").Text(), registration.Name, served})
		}
	}
	return hooks
}

// candidate is a program that serves some webhooks.
type candidate struct {
	*module
	main *packages.Package
	// within is its folder, within the module.
	within  string
	effects code.Effect
	// words are the constants in its code, and kinds the types that its registrations name, in lower case.
	words, kinds map[string]bool
}

const byFramework = code.Registers | code.Admits

// serves reports whether the program seems to have a webhook. controller-runtime
// ends a path with the kind, and knative knows a registration by its name.
func (c candidate) serves(h hook) bool {
	kind := h.path[strings.LastIndex(h.path, "-")+1:]
	return len(h.path) > 1 && c.words[h.path] || c.kinds[kind] || c.effects.Has(code.Admits) && c.words[h.registration]
}

func (c candidate) score(hooks []hook) int { return len(lists.Filter(hooks, c.serves)) }

// place returns the program's folder, within the project.
func (c candidate) place() string { return dotted(path.Join(c.folder, c.within)) }

func dotted(folder string) string { return strings.TrimSuffix("./"+folder, "/.") }

// choose returns the program that has the most of a component's webhooks. names are what its Deployment calls it.
func (f *Finder) choose(ctx context.Context, c shipped.Component, names []string) (candidate, error) {
	hooks := hooksOf(c)

	var all []candidate
	var firstErr error
	for _, m := range f.likelyModules(hooks) {
		found, err := f.candidatesIn(ctx, m)
		all, firstErr = append(all, found...), cmp.Or(firstErr, err)

		if slices.ContainsFunc(found, func(c candidate) bool { return c.score(hooks) > 0 }) {
			break
		}
	}

	// Of equals, it is the one that the Deployment names, then the nearest, then one with no controllers.
	rank := func(each candidate) []int {
		isNamed := slices.Contains(names, path.Base(each.place()))
		return []int{
			each.score(hooks), count(isNamed), sharedFolders(path.Join(each.folder, each.within), c.Folder),
			count(!each.effects.Has(code.Controls)),
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return slices.Compare(rank(b), rank(a)) })

	switch {
	case len(all) > 0 && all[0].score(hooks) > 0:
		return all[0], nil
	case firstErr != nil:
		return candidate{}, firstErr
	case len(all) == 1 || len(all) > 1 && slices.Contains(names, path.Base(all[0].place())):
		return all[0], nil
	case len(all) > 1:
		places := strings.Join(lists.Map(all, candidate.place), ", ")
		return candidate{}, fmt.Errorf("nothing tells which of these has the webhooks: %s", places)
	}
	return candidate{}, errors.New("no Go program here serves a webhook")
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func sharedFolders(a, b string) int {
	these, those := strings.Split(a, "/"), strings.Split(b, "/")

	shared := 0
	for shared < min(len(these), len(those)) && these[shared] == those[shared] {
		shared++
	}
	return shared
}

// candidatesIn also returns why a program of the module could not be read.
func (f *Finder) candidatesIn(ctx context.Context, m *module) (found []candidate, unread error) {
	if m.source == nil && m.err == nil {
		m.err = m.load(ctx, f.dir)
	}
	cannotRead := func(err error) error {
		// The go tool puts the command that mends a fault on the line after a colon.
		reason, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(err.Error()), ":\n\t", ": "), "\n")
		return fmt.Errorf("the Go module in %s could not be read; see that it builds (%s)", dotted(m.folder), reason)
	}
	if m.err != nil {
		return nil, cannotRead(m.err)
	}

	for _, main := range m.source.Mains {
		entry := main.Types.Scope().Lookup("main")
		if err := m.source.Missing(main); err != nil && len(main.GoFiles) > 0 {
			unread = cmp.Or(unread, cannotRead(err))
		} else if effects := m.source.EffectsOf(entry); effects.Has(byFramework | code.ServesTLS) {
			within, _ := filepath.Rel(m.dir, main.Dir) // both are absolute
			serving := candidate{module: m, main: main, within: filepath.ToSlash(within), effects: effects}
			found = append(found, serving.withWords())
		}
	}
	return found, unread
}

func (m *module) load(ctx context.Context, project string) (err error) {
	if m.dir, err = filepath.Abs(filepath.Join(project, m.folder)); err != nil {
		return err
	}
	if m.dir, err = filepath.EvalSymlinks(m.dir); err != nil {
		return err
	}

	m.source, err = code.Load(ctx, m.dir, m.mains)
	return err
}

func (c candidate) body() ast.Node { return c.source.Body(c.main.Types.Scope().Lookup("main")) }

// withWords reads the code that leads to the webhooks or, with no framework, all of it.
func (c candidate) withWords() candidate {
	nodes := []ast.Node{c.body()}
	for _, object := range c.source.Reach(c.body()).Objects {
		declaration := c.source.Declaration(object)
		if declaration != nil && (c.source.EffectsOf(object).Has(byFramework) || !c.effects.Has(byFramework)) {
			nodes = append(nodes, declaration)
		}
	}

	c.words, c.kinds = map[string]bool{}, map[string]bool{}
	for _, node := range nodes {
		for expr := range code.Nodes[ast.Expr](node) {
			if word, ok := c.source.Constant(expr); ok {
				// A pattern of net/http may begin with its method.
				c.words[strings.TrimPrefix(word, "POST ")] = true
			}
			if kind, ok := c.source.Named(expr).(*types.TypeName); ok && c.effects.Has(code.Registers) {
				c.kinds[strings.ToLower(kind.Name())] = true
			}
		}
	}
	return c
}
