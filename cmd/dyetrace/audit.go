package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
)

func newAudit() *cobra.Command {
	var server engine.Server
	var options engine.AuditOptions
	var recordingPath string
	cmd := &cobra.Command{
		Use:   "audit [flags] [-- COMMAND...]",
		Short: "See what each agent app makes of a real MCP server",
		Long: `See what each agent app makes of a real MCP server.

It exits 1 when an app cuts or drops instructions, a description or a tool.

Rules:` + ruleList(),
		Example: `  dyetrace audit -- npx my-server
  dyetrace audit --agent claude-code@2.1.301 --call 'lookup={"id": "7"}' -- ./server
  dyetrace audit --url http://localhost:3000/mcp --header 'Authorization: Bearer ...'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			server.Command = args
			if err := errors.Join(options.Check(), chooseOut(&options.Options, "audit")); err != nil {
				return err
			}
			var recording *engine.Recording
			var err error
			switch {
			case recordingPath == "":
				recording, err = engine.Record(cmd.Context(), server)
			case len(args) > 0:
				err = errors.New("name a recording or a command, not both")
			default:
				recording, err = engine.ReadRecording(recordingPath)
			}
			if err != nil {
				return err
			}
			note(recording.Summary())
			audit, err := recording.Audit(cmd.Context(), options)
			if err != nil {
				return err
			}
			screen(cmd).Audit(audit)
			note("results are in " + options.Out)
			return statusOf(audit.Overall())
		},
	}
	addServer(cmd, &server)
	addRunning(cmd, &options.Options)
	flags := cmd.Flags()
	flags.StringVar(&recordingPath, "recording", "", "audit this recording, or saved tools/list reply, in a `file`")
	flags.StringSliceVar(&options.Apps, "agent", nil, "only this `app[@version]`; may be repeated (default: all tested releases)")
	flags.StringVar(&options.Name, "name", "", "the `name` under which the apps get the server (default: from its own)")
	flags.StringSliceVar(&options.Off, "disable", nil, "switch this `rule` off; may be repeated")
	flags.StringVar(&options.Emit, "emit", "", "write the generated study and its recording to this folder or .cue `path`")
	cmd.MarkFlagsMutuallyExclusive("recording", "url", "config")
	cmd.MarkFlagsMutuallyExclusive("recording", "call")
	return cmd
}

func ruleList() string {
	var list strings.Builder
	for _, rule := range engine.Rules() {
		fmt.Fprintf(&list, "\n  %-26s%s", rule.ID, rule.Severity)
	}
	return list.String()
}
