package main

import (
	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
)

func newPlan() *cobra.Command {
	var selection engine.Selection
	var live bool
	cmd := &cobra.Command{
		Use:               "plan STUDY",
		Short:             "List a study's runs without making them",
		Example:           "  dyetrace plan scenarios/start-here --live",
		Args:              takes(1, 1),
		ValidArgsFunction: completeStudy,
		RunE: func(cmd *cobra.Command, args []string) error {
			study, err := engine.Load(args[0])
			if err != nil {
				return err
			}
			plan, err := study.Plan(selection, live)
			if err != nil {
				return err
			}
			screen(cmd).Plan(plan)
			return nil
		},
	}
	addSelection(cmd, &selection)
	cmd.Flags().BoolVar(&live, "live", false, "plan for run --live")
	return cmd
}
