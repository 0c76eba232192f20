package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine/audit"
	"github.com/dyetrace/dyetrace/engine/recording"
)

type auditOptions struct {
	audit.Options
	server     serverFlags
	recordings []string
}

func newAudit() *cobra.Command {
	var o auditOptions
	cmd := &cobra.Command{
		Use:   "audit [flags] [-- COMMAND...]",
		Short: "See what each agent app makes of a real MCP server, or of a project's files",
		Long: `See what each agent app makes of a real MCP server, or of all servers in a config.
With --workspace it does so for a project's instruction files and skills, alone or with its servers.

It says whether each tool works in each app, and exits 1 when an app loses a tool, an argument,
a result, a skill or a text. With --baseline it does so only for a new loss or a broken token budget.

Rules:` + ruleList(),
		Example: `  dyetrace audit -- npx my-server
  dyetrace audit --try-fixes -- npx my-server
  dyetrace audit --baseline mcp-baseline.json --update -- npx my-server
  dyetrace audit --agent APP@1.2.3 --call 'lookup={"id": "7"}' -- ./server
  dyetrace audit --through mcp-remote -- npx my-server
  dyetrace audit --config .vscode/mcp.json
  dyetrace audit --workspace .
  dyetrace audit --url http://localhost:3000/mcp --header 'Authorization: Bearer ...'`,
		RunE: o.run,
	}
	o.server.add(cmd)
	addRunning(cmd, &o.Options.Options)
	flags := cmd.Flags()
	flags.StringArrayVar(&o.recordings, "recording", nil, "audit this recording, or saved tools/list reply, in a `file`; may be repeated")
	flags.StringVar(&o.Workspace, "workspace", "", "audit the instruction files and skills of the project in this `folder`")
	flags.StringSliceVar(&o.Apps, "agent", nil, "only this `app[@version]`, or the group all, apps or sdks; may be repeated (default: see dyetrace apps)")
	flags.StringSliceVar(&o.Through, "through", nil, "also run each app through this `gateway[@version]`, and say what more is lost; may be repeated")
	flags.BoolVar(&o.Latest, "latest", false, "run the newest release of each app, in place of the newest that dyetrace has checked")
	flags.StringVar(&o.Name, "name", "", "the `name` under which the apps get the server (default: from its own)")
	flags.StringSliceVar(&o.Off, "disable", nil, "switch this `rule` off; may be repeated")
	flags.StringVar(&o.Emit, "emit", "", "write the generated study and its recording to this folder or .cue `path`")
	flags.StringVar(&o.Baseline, "baseline", "", "fail only on a loss or a token cost that this `file` does not accept")
	flags.BoolVar(&o.Update, "update", false, "accept today's losses and costs into the baseline")
	flags.BoolVar(&o.TryFixes, "try-fixes", false, "try mechanical edits on a copy of the recording, and write those that work")
	flags.DurationVar(&o.Deadline, "deadline", 0, "how long one app's run may take (default 2m)")
	flags.BoolVar(&o.Rerun, "rerun", false, "start the apps even if an earlier audit ran them on the same recording")
	flags.BoolVar(&o.Terminal, "terminal", false, "run the apps in their terminal interface, and report what the person who approves a --call is not shown")
	cmd.MarkFlagsMutuallyExclusive("recording", "url", "config")
	cmd.MarkFlagsMutuallyExclusive("recording", "call")
	return cmd
}

func (o *auditOptions) run(cmd *cobra.Command, command []string) error {
	if err := errors.Join(o.Check(), chooseOut(&o.Options.Options, "audit", nil)); err != nil {
		return err
	}
	servers, err := o.servers(cmd.Context(), command)
	if err != nil {
		return err
	}
	assessed, err := audit.Run(cmd.Context(), servers, o.Options)
	if err != nil {
		return err
	}
	screen(cmd).Audit(assessed)
	noteResults(cmd, o.Out)
	return statusOf(assessed.Overall())
}

// servers records the servers, or reads their recordings.
func (o *auditOptions) servers(ctx context.Context, command []string) (*audit.Servers, error) {
	if o.Workspace != "" && len(command)+len(o.recordings)+len(o.server.Calls)+len(o.server.names) == 0 && o.server.URL+o.server.Config == "" {
		return &audit.Servers{}, nil
	}
	if len(o.recordings) == 0 {
		return audit.Record(ctx, o.server.with(command), o.server.names, o.Options)
	}
	if len(command) > 0 {
		return nil, errors.New("name a recording or a command, not both")
	}
	var set audit.Servers
	for _, path := range o.recordings {
		recorded, err := recording.Read(path)
		if err != nil {
			return nil, err
		}
		note(recorded.Summary())
		set.Recordings = append(set.Recordings, recorded)
	}
	return &set, nil
}

func ruleList() string {
	var list strings.Builder
	for _, rule := range audit.Rules() {
		fmt.Fprintf(&list, "\n  %-26s%s", rule.ID, rule.Severity)
	}
	return list.String()
}
