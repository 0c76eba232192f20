package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
	"github.com/dyetrace/dyetrace/engine/result"
	"github.com/dyetrace/dyetrace/reports"
)

var reportFormats = []string{"terminal", "markdown", "issue", "junit", "github", "html"}

type reportOptions struct {
	format, out, base string
	histories         []string
}

func newReport() *cobra.Command {
	var o reportOptions
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a study's or an audit's results for a terminal, a pull request, a tracker, CI or the web",
		Long: `Write a study's or an audit's results for a terminal, a pull request, a tracker, CI or the web.

It exits 0 when the report was written, whatever the verdicts.`,
		Example: `  dyetrace report results --format html --out report.html
  dyetrace report results --format issue
  dyetrace report results --format markdown --base my-study/findings.json`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeDir,
		RunE:              func(cmd *cobra.Command, args []string) error { return o.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.format, "format", "terminal", "one of "+strings.Join(reportFormats, ", "))
	flags.StringVar(&o.out, "out", "", "write to this `FILE` (default: stdout)")
	flags.StringVar(&o.base, "base", "", "add the drift from this findings or results `FILE`; for terminal and markdown")
	flags.StringArrayVar(&o.histories, "history", nil, "take the first bad release from this history `FILE`; for issue (default: those beside the study)")
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(reportFormats, cobra.ShellCompDirectiveNoFileComp))
	addVerbose(cmd)
	return cmd
}

func (o reportOptions) run(cmd *cobra.Command, dir string) error {
	if !slices.Contains(reportFormats, o.format) {
		return fmt.Errorf("unknown format %q; use one of %s", o.format, strings.Join(reportFormats, ", "))
	}
	if o.base != "" && o.format != "terminal" && o.format != "markdown" {
		return errors.New("--base is for the terminal and markdown formats")
	}
	if o.histories != nil && o.format != "issue" {
		return errors.New("--history is for the issue format")
	}
	stored, err := engine.Open(dir)
	if err != nil {
		return err
	}
	if o.out == "" {
		return o.write(cmd.Context(), screen(cmd), stored)
	}
	// A report that fails leaves an earlier file as it was.
	var report bytes.Buffer
	if err := o.write(cmd.Context(), reports.Screen{Writer: &report, Verbose: screen(cmd).Verbose}, stored); err != nil {
		return err
	}
	return os.WriteFile(o.out, report.Bytes(), 0o644)
}

func (o reportOptions) write(ctx context.Context, out reports.Screen, stored *engine.Stored) error {
	if o.format == "html" {
		return writePage(out, stored)
	}
	audit, err := stored.Audit()
	switch {
	case err != nil:
		return err
	case audit == nil && o.format == "issue":
		issue, err := stored.Issue(o.histories...)
		if err != nil {
			return err
		}
		return reports.Issue(out, issue, version())
	case audit == nil:
		return o.writeStudy(ctx, out, stored)
	case o.base != "":
		return errors.New("--base is for a study's results, and these are an audit's; compare two audits with `dyetrace diff`")
	case o.format == "issue":
		return errors.New("the issue format is for a study's results, and these are an audit's; use --format markdown")
	case o.format == "markdown":
		return reports.AuditMarkdown(out, audit)
	case o.format == "junit":
		return reports.AuditJUnit(out, audit)
	case o.format == "github":
		return reports.AuditGitHub(out, audit)
	}
	out.Audit(audit)
	return nil
}

func writePage(out io.Writer, stored *engine.Stored) error {
	page, err := stored.Page()
	if err != nil {
		return err
	}
	return reports.HTML(out, page)
}

func (o reportOptions) writeStudy(ctx context.Context, out reports.Screen, stored *engine.Stored) error {
	results, err := stored.Results()
	if err != nil {
		return err
	}
	var drift []result.Change
	if o.base != "" {
		drift, err = engine.Diff(ctx, o.base, stored.Dir())
		if err != nil {
			return err
		}
	}
	switch o.format {
	case "markdown":
		return reports.Markdown(out, results, stored.Dir(), drift)
	case "junit":
		return reports.JUnit(out, results, stored.Dir())
	case "github":
		return reports.GitHub(out, results, stored.Dir())
	}
	out.Results(results, stored.Dir())
	if o.base != "" {
		title := "Drift from " + o.base + ":"
		if len(drift) == 0 {
			title = "No drift from " + o.base + "."
		}
		fmt.Fprintln(out)
		out.Changes(title, drift)
	}
	return nil
}
