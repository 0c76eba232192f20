package main

import (
	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/reports"
)

func newReport() *cobra.Command {
	return &cobra.Command{Use: "report DIR", Args: takes(1, 1), RunE: func(cmd *cobra.Command, args []string) error {
		stored, err := engine.Open(args[0])
		if err != nil {
			return err
		}
		page, err := stored.Page()
		if err != nil {
			return err
		}
		return reports.HTML(cmd.OutOrStdout(), page)
	}}
}
