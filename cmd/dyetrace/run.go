package main

import (
	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
)

func newRun() *cobra.Command {
	var options engine.Options
	cmd := &cobra.Command{
		Use:   "run STUDY",
		Short: "Run a study against the real apps and check its expectations",
		Example: `  dyetrace run scenarios/channels
  dyetrace run scenarios/channels --agent claude --out results
  dyetrace run scenarios/start-here --live --max-tokens 2000000`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeStudy,
		RunE: func(cmd *cobra.Command, args []string) error {
			study, err := engine.Load(args[0])
			if err != nil {
				return err
			}
			if err := chooseOut(&options, args[0]); err != nil {
				return err
			}
			results, err := study.Run(cmd.Context(), options)
			if err != nil {
				return err
			}
			screen(cmd).Results(results, options.Out)
			note("results are in " + options.Out)
			return statusOf(results.Overall())
		},
	}
	addSelection(cmd, &options.Selection)
	addRunning(cmd, &options)
	flags := cmd.Flags()
	flags.BoolVar(&options.Resume, "resume", false, "keep the folder's finished runs whose inputs are unchanged, and make the rest")
	flags.BoolVar(&options.Trust, "trust", false, "allow the study's own recipes, app arguments, app files and environment")
	flags.BoolVar(&options.Live, "live", false, "have the real model answer, with the key from its provider's usual variable")
	flags.StringVar(&options.Upstream, "upstream", "", "send live requests to this `URL`, keeping their path")
	flags.IntVar(&options.MaxRequests, "max-requests", 40, "cap on the model requests of one live run; 0 for none")
	flags.IntVar(&options.MaxTokens, "max-tokens", 0, "cap on the tokens of all live runs (default: none)")
	cmd.MarkFlagsMutuallyExclusive("resume", "overwrite")
	return cmd
}
