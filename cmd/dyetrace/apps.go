package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
)

func newApps() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "apps",
		Short:   "List, install and remove app versions",
		Long:    "List, install and remove app versions.\n\nrun installs what it needs. DYETRACE_CACHE moves the cache.",
		Example: "  dyetrace apps\n  dyetrace apps install claude-code@2.1.301 codex@latest\n  dyetrace apps remove codex",
		Args:    cobra.NoArgs,
		RunE:    listApps,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the apps and their installed versions", Args: takes(0, 0), RunE: listApps},
		&cobra.Command{
			Use: "install APP[@VERSION]...", Short: "Install versions; by default, the tested ones",
			Args: takes(1, -1), ValidArgsFunction: completeApp, RunE: installApps,
		},
		&cobra.Command{
			Use: "remove APP[@VERSION]...", Short: "Remove versions; by default, all of the app's",
			Args: takes(1, -1), ValidArgsFunction: completeApp, RunE: removeApps,
		},
	)
	return cmd
}

func listApps(cmd *cobra.Command, _ []string) error {
	apps, cache, err := engine.Apps()
	if err != nil {
		return err
	}
	var rows [][]string
	for _, app := range apps {
		rows = append(rows, []string{app.Name, app.Title, strings.Join(app.Tested, " "), strings.Join(app.Installed, " ")})
	}
	screen(cmd).Table([]string{"app", "title", "tested", "installed"}, rows)
	say(cmd, "The cache is %s", cache)
	return nil
}

func installApps(cmd *cobra.Command, args []string) error {
	releases, err := engine.ParseReleases(args)
	if err != nil {
		return err
	}
	if download, err := engine.Missing(releases); err == nil && download.Releases > 1 {
		note(download.String())
	}
	for _, release := range releases {
		release.Version, err = engine.Install(cmd.Context(), release, note)
		if err != nil {
			return err
		}
		say(cmd, "%s is installed", release)
	}
	return nil
}

func removeApps(cmd *cobra.Command, args []string) error {
	for _, arg := range args {
		app, version, _ := strings.Cut(arg, "@")
		removed, err := engine.Uninstall(cmd.Context(), engine.Release{App: app, Version: version})
		for _, release := range removed {
			say(cmd, "removed %s", release)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func completeApp(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	apps, _, _ := engine.Apps() // no completions, then
	for _, app := range apps {
		names = append(names, cobra.CompletionWithDesc(app.Name, app.Title))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
