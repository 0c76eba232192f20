package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/scaffold"
	"github.com/dyetrace/dyetrace/reports"
)

func newInit() *cobra.Command {
	var options scaffold.Options
	var server serverFlags
	cmd := &cobra.Command{
		Use:   "init [STUDY] [flags] [-- COMMAND...]",
		Short: "Start a study",
		Long: `Start a study of a made-up server, or record your own and start from that.

With --first-call it is a live experiment: where must a hint stand for a model to call that tool first?`,
		Example: `  dyetrace init my-study
  dyetrace init my-study -- npx my-server
  dyetrace init hint --first-call get_instructions --prompt 'Refund order 7.' -- npx my-server
  dyetrace init my-study --module && (cd my-study && cue vet -c=false)`,
		ValidArgsFunction: completeDir,
		RunE: func(cmd *cobra.Command, args []string) error {
			var command []string
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, command = args[:dash:dash], args[dash:]
			}
			if len(args) > 1 || len(server.names) > 1 {
				return errors.New("init takes one study and one server; put the server's command after --")
			}
			if len(command)+len(server.Calls) > 0 || server.URL+server.Config != "" {
				options.Server = new(server.with(command))
			}
			return initStudy(cmd, append(args, ".")[0], options)
		},
	}
	server.add(cmd)
	flags := cmd.Flags()
	flags.SetInterspersed(true)
	flags.BoolVar(&options.Module, "module", false, "set up a CUE module with the schema, for cue vet, cue fmt and the language server")
	flags.StringVar(&options.FirstCall, "first-call", "", "the `tool` that a model is to call before any other")
	flags.StringArrayVar(&options.Prompts, "prompt", nil, "the user's `words`; with --first-call it may be repeated")
	flags.StringSliceVar(&options.Agents, "agent", nil, "the `clients`, as APP or APP@VERSION (default: the default apps)")
	return cmd
}

func initStudy(cmd *cobra.Command, path string, options scaffold.Options) error {
	written, err := scaffold.Init(cmd.Context(), path, options)
	for _, file := range written {
		say(cmd, "wrote %s", file)
	}
	if err == nil && options.Server != nil {
		_, err = engine.Load(path) // the server's own texts may clash with the hint
	}
	if err != nil {
		return err
	}
	if options.FirstCall != "" {
		say(cmd, "next: %s", reports.Command("plan", path, "--live"))
	} else {
		say(cmd, "next: %s", reports.Command("run", path))
	}
	return nil
}
