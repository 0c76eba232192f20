package main

import (
	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
)

func newPlan() *cobra.Command {
	var selection engine.Selection
	var live bool
	var base string
	cmd := &cobra.Command{
		Use:               "plan STUDY",
		Short:             "List a study's runs without making them",
		Example:           "  dyetrace plan scenarios/start-here --live\n  dyetrace plan my-study --base origin/main",
		Args:              takes(1, 1),
		ValidArgsFunction: completeStudy,
		RunE: func(cmd *cobra.Command, args []string) error {
			study, err := engine.Load(args[0])
			if err != nil {
				return err
			}
			if base != "" {
				return planSince(cmd, study, base)
			}
			plan, err := study.Plan(selection, live)
			if err != nil {
				return err
			}
			screen(cmd).Plan(plan)
			download, err := study.Download(selection)
			if download.Megabytes > 0 {
				say(cmd, "%s.", download)
			}
			return err
		},
	}
	addSelection(cmd, &selection)
	cmd.Flags().BoolVar(&live, "live", false, "plan for run --live")
	cmd.Flags().StringVar(&base, "base", "", "list only what has changed since this git `ref`")
	for _, flag := range []string{"agent", "scenario", "shard"} {
		cmd.MarkFlagsMutuallyExclusive("base", flag)
	}
	return cmd
}

func planSince(cmd *cobra.Command, study *engine.Study, base string) error {
	changes, err := study.Since(cmd.Context(), base)
	switch {
	case err != nil:
		return err
	case len(changes) == 0:
		say(cmd, "No run or expectation has changed since %s.", base)
	default:
		screen(cmd).Changes("Since "+base+":", changes)
	}
	return nil
}
