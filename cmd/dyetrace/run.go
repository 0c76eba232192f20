package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/result"
	"github.com/dyetrace/dyetrace/reports"
)

const trustHelp = "allow the study's own recipes, app arguments, app files and environment, and show those runs your files"

const undeliveredHelp = "pay for a live scenario even if its hint never reaches the model"

type runOptions struct {
	engine.Options
	update bool
}

func newRun() *cobra.Command {
	var options runOptions
	cmd := &cobra.Command{
		Use:   "run STUDY",
		Short: "Run a study against the real apps and check its expectations",
		Long: `Run a study against the real apps and check its expectations.

If the study has a findings file, it also shows what drifted from it.
A published site is a STUDY too: it runs on the same packages, against its own results.`,
		Example: `  dyetrace run channels
  dyetrace run channels --agent all --out results
  dyetrace run my-study --update
  dyetrace run start-here --live --agent claude`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeStudy,
		RunE:              func(cmd *cobra.Command, args []string) error { return options.run(cmd, args[0]) },
	}
	addSelection(cmd, &options.Selection)
	addRunning(cmd, &options.Options)
	addVerbose(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&options.Resume, "resume", false, "keep the folder's finished runs whose inputs are unchanged, and make the rest")
	flags.BoolVar(&options.Trust, "trust", false, trustHelp)
	flags.BoolVar(&options.update, "update", false, "write the findings file beside the study")
	flags.BoolVar(&options.Frozen, "frozen", false, "exit 1 on drift from the findings file, and start no package whose hash has changed")
	flags.BoolVar(&options.Latest, "latest", false, "put every agent on its app's newest release")
	flags.BoolVar(&options.Live, "live", false, "have the real model answer, with the key from its provider's usual variable")
	flags.StringVar(&options.Upstream, "upstream", "", "send live requests to this `URL`, keeping their path")
	flags.IntVar(&options.MaxRequests, "max-requests", 40, "cap on the model requests of one live run; 0 for none")
	flags.IntVar(&options.MaxTokens, "max-tokens", 0, fmt.Sprintf("cap on the tokens of all live runs (default: %d times their estimate)", result.CapMultiple))
	flags.BoolVar(&options.Undelivered, "undelivered", false, undeliveredHelp)
	for _, pair := range [][]string{{"resume", "overwrite"}, {"update", "frozen"}, {"update", "shard"}, {"update", "latest"}} {
		cmd.MarkFlagsMutuallyExclusive(pair...)
	}
	return cmd
}

func (o runOptions) run(cmd *cobra.Command, path string) error {
	study, err := engine.Load(path)
	if err != nil {
		return err
	}
	for _, line := range noteLines(study) {
		note(line)
	}
	baseline, err := study.Baseline()
	if err == nil && o.update {
		err = study.CheckUpdate()
	}
	if err != nil {
		return err
	}
	if published, isSite := study.Published(); isSite && !o.Partial() {
		o.Selection = published
	}
	if err := chooseOut(&o.Options, path, func(dir string) bool { return study.Resumes(dir, o.Live) }); err != nil {
		return err
	}
	results, err := study.Run(cmd.Context(), o.Options)
	if err != nil {
		return err
	}
	screen(cmd).Results(results, o.Out)
	noteResults(cmd, o.Out)
	return o.review(cmd, baseline, results)
}

// review shows the drift, updates the findings if asked to, and gives the exit status.
func (o runOptions) review(cmd *cobra.Command, baseline *engine.Baseline, results *result.Results) error {
	drift := baseline.Drift(results, o.Selection)
	if len(drift) > 0 {
		say(cmd, "")
		screen(cmd).Changes("Drift from "+baseline.Path+":", drift)
	} else if baseline.Exists() {
		say(cmd, "No drift from %s.", baseline.Path)
	}
	if o.update {
		switch err := baseline.Update(results, o.Selection); {
		case errors.Is(err, engine.ErrUnfinished):
			note(err.Error())
		case err != nil:
			return &engine.BrokenOff{Cause: err}
		default:
			note(updateNote(baseline, results, len(drift)))
		}
	}
	if o.Frozen && len(drift) > 0 {
		return exitFailed
	}
	return statusOf(results.Overall())
}

// updateNote says what went into the findings file.
func updateNote(baseline *engine.Baseline, results *result.Results, changes int) string {
	outcome := "a new file"
	if baseline.Exists() {
		outcome = reports.Count(changes, "change")
	}
	return fmt.Sprintf("wrote %s (%s): the findings of %s and %s", baseline.Path, outcome,
		reports.Count(len(results.Runs), "run"), reports.Count(len(results.Expectations), "verdict"))
}
