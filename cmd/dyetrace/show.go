package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/result"
	"github.com/dyetrace/dyetrace/reports"
)

type showOptions struct {
	marker, text                    string
	request, exchange               int
	mcp, observed, program, screens bool
}

func newShow() *cobra.Command {
	var options showOptions
	cmd := &cobra.Command{
		Use:   "show DIR [RUN | SCENARIO [AGENT [REPEAT]]]",
		Short: "Show what each side of a run sent and got, or a marker in its context",
		Long:  "Show what each side of a run sent and got, or a marker in its context.\n\nWith only a DIR it lists the folder's runs. Without a flag it shows each step and the run's timeline.",
		Example: `  dyetrace show results
  dyetrace show results "My scenario" AGENT
  dyetrace show results SCENARIO.AGENT.1 --marker instructions
  dyetrace show results SCENARIO.AGENT.1 --request 2`,
		Args:              takes(1, 4),
		ValidArgsFunction: completeRun,
		RunE: func(cmd *cobra.Command, args []string) error {
			stored, err := engine.Open(args[0])
			if err != nil {
				return err
			}
			var ids []string
			if len(args) > 1 {
				ids, err = stored.Find(args[1:]...)
			} else {
				ids, err = stored.IDs()
			}
			if err != nil {
				return err
			}
			if len(args) == 1 && options == (showOptions{}) {
				for _, id := range ids {
					say(cmd, "%s", id)
				}
				return nil
			}
			return options.showAll(cmd, stored, ids)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.marker, "marker", "", "what became of the marker of this `name`")
	flags.StringVar(&options.text, "text", "", "what became of the string, tool, argument or result at this `path`, if texts were measured")
	flags.IntVar(&options.request, "request", 0, "the body of main-loop request `N`, as JSON")
	flags.IntVar(&options.exchange, "exchange", 0, "the body and reply of the timeline's exchange `N`")
	flags.BoolVar(&options.mcp, "mcp", false, "every MCP message")
	flags.BoolVar(&options.observed, "observed", false, "the run's observation, as JSON")
	flags.BoolVar(&options.program, "program", false, "the program that drove an SDK")
	flags.BoolVar(&options.screens, "screens", false, "every screen of a run in the terminal")
	cmd.MarkFlagsMutuallyExclusive("marker", "text", "request", "exchange", "mcp", "observed", "program", "screens")
	return cmd
}

// errNoSuchText is for a path that a run does not have.
var errNoSuchText = errors.New("no marker or measured string")

// showAll shows some runs. A path need be only in one of them, since apps can be given different tools.
func (o showOptions) showAll(cmd *cobra.Command, stored *engine.Stored, ids []string) error {
	var misses []error
	for i, id := range ids {
		if i > 0 && o == (showOptions{}) {
			say(cmd, "")
		}
		err := o.show(cmd, stored, id)
		if errors.Is(err, errNoSuchText) && o.text != "" {
			misses = append(misses, err)
		} else if err != nil {
			return err
		}
	}
	if len(misses) > 0 && len(misses) == len(ids) {
		return misses[0]
	}
	return nil
}

func (o showOptions) show(cmd *cobra.Command, stored *engine.Stored, id string) error {
	if o.mcp {
		lines, err := stored.MCP(id)
		for _, line := range lines {
			say(cmd, "%s", line)
		}
		return err
	}
	if o.request != 0 || o.exchange != 0 {
		return o.showBody(cmd, stored, id)
	}
	evidence, err := stored.Evidence(id)
	if err != nil {
		return err
	}
	switch {
	case o.program && evidence.Source == nil:
		return fmt.Errorf("%s is a run of an app, which needs no program", id)
	case o.program:
		screen(cmd).Source(evidence.Source.Text)
		return nil
	case o.screens && evidence.Interface != result.Terminal:
		return fmt.Errorf("%s is a headless run, which has no screens", id)
	case o.screens:
		screen(cmd).Screens(evidence.Screens...)
		return nil
	case o.observed:
		body, err := json.Marshal(evidence.Observed)
		if err != nil {
			return err
		}
		return printJSON(cmd, body)
	case evidence.Status == result.OK && o.text != "":
		return showPath(screen(cmd), evidence, o.text)
	case evidence.Status == result.OK && o.marker != "":
		at := slices.IndexFunc(evidence.Strings, func(t result.Traced) bool { return t.Marker == o.marker })
		if at < 0 {
			return fmt.Errorf("run %s has %w %q", id, errNoSuchText, o.marker)
		}
		screen(cmd).Traced(evidence, evidence.Strings[at])
	default:
		steps, err := stored.Sides(id)
		screen(cmd).Evidence(evidence, steps...)
		return err
	}
	return nil
}

// placesIn lists the paths in a tool that an audit may name, other than those of strings.
func placesIn(evidence *result.Evidence, tool string) []string {
	paths := []string{tool, tool + "/name", tool + "/inputSchema"}
	schema := cmp.Or(evidence.Observed.Tools[strings.Replace(tool, "/tools/", "/", 1)].Schema, &result.SchemaSeen{})
	for _, field := range slices.Concat(schema.Erased, schema.Unbounded, schema.Uncompared) {
		paths = append(paths, tool+"/inputSchema/"+field)
	}
	for _, change := range schema.Harmful {
		paths = append(paths, tool+"/inputSchema/"+change.Path)
	}
	for path, answer := range evidence.Observed.Results {
		if evidence.ToolAt(path) != tool {
			continue
		}
		paths = append(paths, path)
		for _, block := range answer.Missing {
			paths = append(paths, path+"/"+block.Path)
		}
	}
	return paths
}

// showPath shows a string, a tool, a place in it or a server. The path may leave out the name of a lone server.
func showPath(out reports.Screen, evidence *result.Evidence, given string) error {
	paths := []string{given}
	if servers := slices.Collect(maps.Keys(evidence.Observed.Servers)); len(servers) == 1 {
		paths = append(paths, servers[0]+"/"+given)
	}
	for _, path := range paths {
		// Reports write a path's control characters as escapes.
		is := func(other string) bool { return other == path || reports.Clean(other) == path }
		if at := slices.IndexFunc(evidence.Strings, func(t result.Traced) bool { return t.Marker == "" && is(t.Path) }); at >= 0 {
			out.Traced(evidence, evidence.Strings[at])
			return nil
		}
		for tool := range evidence.Definitions {
			short := strings.Replace(tool, "/tools/", "/", 1)
			if is(short) || slices.ContainsFunc(placesIn(evidence, tool), is) {
				out.Definition(evidence, tool)
				return nil
			}
		}
		for server := range evidence.Observed.Servers {
			if is(server+"/"+result.ServerPath) || is(server+"/tools") {
				out.Evidence(evidence)
				return nil
			}
		}
	}
	return fmt.Errorf("run %s has %w %q", evidence.ID, errNoSuchText, given)
}

func (o showOptions) showBody(cmd *cobra.Command, stored *engine.Stored, id string) error {
	if o.request != 0 {
		body, err := stored.Request(id, o.request)
		if err != nil {
			return err
		}
		return printJSON(cmd, []byte(body))
	}
	body, reply, err := stored.Body(id, o.exchange)
	if err != nil {
		return err
	}
	err = printJSON(cmd, []byte(body))
	fmt.Fprintln(cmd.OutOrStdout(), reports.CleanLines(reply))
	return err
}

// printJSON's output stays valid JSON, since cleaning writes JSON's own escapes.
func printJSON(cmd *cobra.Command, body []byte) error {
	var indented bytes.Buffer
	if err := json.Indent(&indented, bytes.TrimSpace(body), "", "  "); err != nil {
		return err
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), reports.CleanLines(indented.String()))
	return err
}

func completeRun(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return completeDir(cmd, args, prefix)
	}
	var ids []string
	if stored, err := engine.Open(args[0]); err == nil {
		ids, _ = stored.IDs() // no completions, then
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
