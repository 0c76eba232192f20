package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
)

// addRunning adds the flags of every command that runs apps, and has it report progress.
func addRunning(cmd *cobra.Command, options *engine.Options) {
	addOut(cmd, options)
	cmd.Flags().IntVarP(&options.Jobs, "jobs", "j", 0, "how many runs at a time (default: one for each core)")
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
