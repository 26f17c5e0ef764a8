// Command unhook proves that an admission webhook can be removed.
//
// Each subcommand reads its flags, makes one call into package spec or one below
// it, and turns the result into reports and an exit status.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/unhook/unhook/internal/safetext"
	"github.com/unhook/unhook/spec"
)

// exitStatus ends the command with a status, when all has been said.
type exitStatus int

const (
	exitFailed exitStatus = 1
	exitError  exitStatus = 2
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// exitFor returns what a command returns for a run's status.
func exitFor(status spec.Status) error {
	switch {
	case status.Holds():
		return nil
	case status == spec.StatusFail:
		return exitFailed
	}
	return exitError
}

func main() {
	klog.SetLogger(logr.Discard()) // the API server's code logs what outcomes already say
	tuneGarbageCollector()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	// A reader that leaves, as head does, must not end the run. Children would inherit an ignored signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	root := newRoot()
	removeEmptyReports := dropOldReports(root, os.Args[1:])
	err := root.ExecuteContext(ctx)
	removeEmptyReports()

	status, isStatus := errors.AsType[exitStatus](err)
	if err != nil && !isStatus {
		printError(err)
		status = exitError
	}

	os.Exit(int(status))
}

// note prints a line on standard error, with what it quotes made inert.
func note(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln(safetext.Lines(fmt.Sprintf(format, args...)))
}

// printError keeps what the error quotes from files and programs short and inert.
func printError(err error) {
	const maxLineBytes = 2000

	for line := range strings.SplitSeq(strings.TrimRight(err.Error(), "\n"), "\n") {
		fmt.Fprintln(os.Stderr, safetext.Lines(safetext.Cut(line, maxLineBytes)))
	}
}
