package main

import (
	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/reports"
)

func newInit() *cobra.Command {
	var module bool
	cmd := &cobra.Command{
		Use:               "init [STUDY]",
		Short:             "Start a study",
		Example:           "  dyetrace init my-study\n  dyetrace init my-study --module && (cd my-study && cue vet -c=false)",
		Args:              takes(0, 1),
		ValidArgsFunction: completeDir,
		RunE: func(cmd *cobra.Command, args []string) error {
			path := append(args, ".")[0]
			written, err := engine.Init(path, module)
			for _, file := range written {
				say(cmd, "wrote %s", file)
			}
			if err == nil {
				say(cmd, "next: %s", reports.Command("run", path))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&module, "module", false, "set up a CUE module with the schema, for cue vet, cue fmt and the language server")
	return cmd
}
