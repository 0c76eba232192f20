package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
)

// addRunning adds the flags of every command that runs apps, and has it report progress.
func addRunning(cmd *cobra.Command, options *engine.Options) {
	flags := cmd.Flags()
	flags.StringVarP(&options.Out, "out", "o", "", "the results `folder` (default: a new one in "+defaultOut+")")
	flags.BoolVar(&options.Overwrite, "overwrite", false, "replace earlier results in the folder")
	flags.IntVarP(&options.Jobs, "jobs", "j", 0, "how many runs at a time (default: one for each core)")
	options.Log, options.Progress = note, showProgress
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if min(options.Jobs, options.MaxRequests, options.MaxTokens) < 0 {
			return errors.New("--jobs and the caps cannot be negative")
		}
		return nil
	}
}

func showProgress(p engine.Progress) {
	line := fmt.Sprintf("[%d/%d] %s %s in %.1f s", p.Done, p.Total, p.Run.ID, p.Run.Status, p.Run.Seconds)
	if p.Done < p.Total {
		line += fmt.Sprintf(", about %s left", max(p.Left.Round(time.Second), time.Second))
	}
	note(line)
}

const (
	defaultOut = ".dyetrace"
	stamp      = "20060102-150405"
)

// chooseOut names a new results folder after a study or, to resume, finds its newest one.
func chooseOut(options *engine.Options, subject string) error {
	if options.Out != "" {
		return nil
	}
	absolute, err := filepath.Abs(subject)
	if err != nil {
		return err
	}
	prefix := strings.TrimSuffix(filepath.Base(absolute), ".cue") + "-"
	earlier, _ := os.ReadDir(defaultOut) // there may be none
	earlier = slices.DeleteFunc(earlier, func(entry os.DirEntry) bool {
		rest, ok := strings.CutPrefix(entry.Name(), prefix)
		_, err := time.Parse(stamp, rest)
		return !ok || err != nil
	})
	if options.Resume && len(earlier) > 0 {
		options.Out = filepath.Join(defaultOut, earlier[len(earlier)-1].Name())
		return nil
	}
	for when := time.Now().UTC(); err == nil; when = when.Add(time.Second) {
		options.Out = filepath.Join(defaultOut, prefix+when.Format(stamp))
		_, err = os.Stat(options.Out)
	}
	return nil
}
