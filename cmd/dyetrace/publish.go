package main

import (
	"errors"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine/publish"
	"github.com/dyetrace/dyetrace/reports"
)

func newPublish() *cobra.Command {
	options := publish.Options{Render: reports.HTML, RenderAtlas: reports.Atlas, Generator: version(), Log: note}
	cmd := &cobra.Command{
		Use:   "publish DIR... --out SITE",
		Short: "Write a static site that others can verify and reproduce",
		Long: `Write a static site that others can verify and reproduce: the page, the results,
the study, the evidence and a manifest of hashes.

The evidence keeps the requests' structure and the servers' text; the apps' own text is masked.
A recording's calls are left out, since their results are your real data.

Several results, or any history, give an atlas: one site with a page for each behaviour and each client.`,
		Example:           "  dyetrace publish results --out site\n  dyetrace publish results more-results my-study/*.history.json --out atlas",
		Args:              takes(1, -1),
		ValidArgsFunction: completeDir,
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Out == "" {
				return errors.New("name the site's folder with --out")
			}
			// Most of the heap is the text of requests, which costs little to collect and much to keep twice.
			debug.SetGCPercent(40)
			if err := publish.Site(cmd.Context(), args, options); err != nil {
				return err
			}
			say(cmd, "published %s; check it with: %s", options.Out, reports.Command("verify", options.Out))
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.Out, "out", "o", "", "the site's `folder`")
	flags.BoolVar(&options.Overwrite, "overwrite", false, "replace an earlier site in the folder")
	flags.BoolVar(&options.Raw, "raw", false, "keep the apps' own prompts in the evidence")
	flags.BoolVar(&options.WithResults, "with-results", false, "keep the real arguments and results of recorded calls")
	return cmd
}
