// Package program finds the Go program that has a component's webhooks, and says how to start only those.
//
// An operator's main runs controllers, and may call a cloud. So if it registers its webhooks with
// controller-runtime or knative, package hookmain writes a main for them alone. Any other program
// is run as its Deployment runs it, and only if it has no controller and calls no cloud.
package program

import (
	"context"
	"path"
	"strings"

	"github.com/unhook/unhook/internal/scaffold/draft"
	"github.com/unhook/unhook/internal/scaffold/shipped"
	"github.com/unhook/unhook/internal/scaffold/workload"
)

// Program says how a component's webhook is started. Its first fields are the suite's keys of those names.
type Program struct {
	// Command is nil if no program was found.
	Command []string
	Env     map[string]string
	Port    int
	Source  []string

	// NeedsCluster says why it needs a real API server, as a clause. It is empty if it needs none.
	NeedsCluster string
	// Converts says that it serves the CRDs' conversion webhook, also for a target with no registration.
	Converts bool
	// Hint is what the Deployment runs, for whoever must fill in the command.
	Hint  string
	Files []draft.File
}

// Find returns the program of a component whose files go in folder. If there is none, the notes say why.
func (f *Finder) Find(ctx context.Context, c shipped.Component, folder string, notes *draft.Notes) Program {
	deployed := workload.Find(c.Objects, notes)

	chosen, err := f.choose(ctx, c, namesOf(deployed))
	if err == nil {
		var found Program
		found, err = start{chosen, folder, c, deployed, notes}.program()
		if err == nil {
			return found
		}
	}

	notes.LeaveOut("the program of the webhooks in %s: %v", c.Folder, err)
	settings := deployed.ForMain(nil, folder, ".", notes)
	hint := strings.TrimSpace(deployed.Image + " " + strings.Join(deployed.Command, " "))

	return Program{Env: settings.Env, Files: settings.Files, Hint: hint}
}

// namesOf returns what a Deployment calls its program.
func namesOf(deployed workload.Workload) []string {
	image, _, _ := strings.Cut(path.Base(deployed.Image), ":")
	return []string{image, deployed.Executable}
}
