package main

import (
	"errors"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/history"
	"github.com/dyetrace/dyetrace/engine/result"
)

const gatewayHelp = "go through the releases of the agent's gateway of this `name`, and not of its app"

func newHistory() *cobra.Command {
	var options history.Options
	cmd := &cobra.Command{
		Use:   "history STUDY --agent NAME --from V1 --to V2",
		Short: "Find every release at which one of an agent's findings changes",
		Long: `Find every release at which one of an agent's findings changes.

It runs at least every 16th release, narrows down each difference, and repeats both sides of it.
A change that is undone between two samples is missed; --every misses none.
It exits 0 with a history, and 3 if a scenario ran on no release or a change could not be confirmed.`,
		Example: `  dyetrace history STUDY --agent NAME --from 1.2.0
  dyetrace history STUDY --agent NAME --update --cache-limit 5GB
  dyetrace history STUDY --agent NAME --gateway mcp-proxy-py --from 0.8.0
  dyetrace history STUDY --agent NAME --from 1.2.0 --to 1.9.3 --every --shard 1/4`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeStudy,
		RunE: func(cmd *cobra.Command, args []string) error {
			study, err := engine.Load(args[0])
			if err != nil {
				return err
			}
			if err := chooseOut(&options.Options, "history", func(dir string) bool { return history.Resumes(study, dir, options.Selection) }); err != nil {
				return err
			}
			found, err := history.Run(cmd.Context(), study, options)
			if err != nil {
				return err
			}
			if options.Update {
				defer note("wrote " + study.HistoryPath(history.FileName(found.Agent, options.Gateway)))
			}
			return reportHistory(cmd, found, options.Out)
		},
	}
	addSelection(cmd, &options.Selection)
	addRunning(cmd, &options.Options)
	flags := cmd.Flags()
	flags.Lookup("agent").Usage = "the study's agent of this `name`"
	flags.Lookup("shard").Usage = "only part `I/N` of the releases, with I from 1 to N"
	flags.StringVar(&options.From, "from", "", "the oldest `version` (default: that of the earlier history)")
	flags.StringVar(&options.To, "to", "latest", "the newest `version`")
	flags.StringVar(&options.Gateway, "gateway", "", gatewayHelp)
	flags.BoolVar(&options.Every, "every", false, "run every release")
	flags.BoolVar(&options.Resume, "resume", false, "go on from the history in the folder, and run only what it lacks")
	flags.BoolVar(&options.Update, "update", false, "go on from the history file beside the study, and write it")
	flags.BoolVar(&options.Retry, "retry", false, "run the releases again that the earlier history has only errors for")
	flags.BoolVar(&options.Trust, "trust", false, trustHelp)
	flags.Func("cache-limit", "keep the app cache under this `size`, such as 5GB, by removing releases of the range", func(text string) error {
		size, err := humanize.ParseBytes(text)
		if err != nil || size == 0 || size > math.MaxInt64 {
			return errors.New("write a size, such as 5GB")
		}
		options.CacheLimit = int64(size)
		return nil
	})
	cmd.MarkFlagsMutuallyExclusive("resume", "overwrite")
	cmd.MarkFlagsMutuallyExclusive("update", "shard")
	return cmd
}

func reportHistory(cmd *cobra.Command, found *result.History, out string) error {
	screen(cmd).History(found)
	noteResults(cmd, out)
	if !found.Conclusive() {
		return exitInconclusive
	}
	return nil
}
