package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
)

func newApps() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "apps",
		Short:   "List, install, check and remove apps and gateways",
		Long:    "List, install, check and remove apps and gateways.\n\nrun installs what it needs. DYETRACE_CACHE moves the cache.\nThe groups all, apps and sdks stand for their members.",
		Example: "  dyetrace apps\n  dyetrace apps install sdks\n  dyetrace apps install APP@1.2.3 APP@latest\n  dyetrace apps remove APP",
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
		newAppsReleases(),
		newAppsCheck(),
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
		rows = append(rows, []string{app.Name, app.Title, groupOf(app), strings.Join(app.Tested, " "), sizeOf(app), strings.Join(app.Installed, " ")})
	}
	screen(cmd).Table([]string{"app", "title", "group", "tested", "MB", "installed"}, rows)
	say(cmd, "* is audited by default.")
	say(cmd, "")
	rows = nil
	for _, app := range apps {
		for _, option := range slices.Sorted(maps.Keys(app.Options)) {
			rows = append(rows, []string{app.Name, option, app.Options[option]})
		}
	}
	screen(cmd).Table([]string{"app", "option", "what it does"}, rows)
	say(cmd, "")
	say(cmd, "The cache is %s", cache)
	return nil
}

func groupOf(app engine.App) string {
	switch {
	case len(app.Tested) == 0:
		return ""
	case app.Gateway:
		return "(gateway)"
	case app.SDK:
		return "sdks"
	case app.ByDefault:
		return "apps *"
	}
	return "apps"
}

func sizeOf(app engine.App) string {
	if app.Megabytes == 0 {
		return ""
	}
	return strconv.Itoa(app.Megabytes)
}

func newAppsReleases() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use: "releases APP", Short: "List an app's stable releases with their dates",
		Example: "  dyetrace apps releases codex\n  dyetrace apps releases pydantic-ai --from 2.0.0",
		Args:    takes(1, 1), ValidArgsFunction: completeApp,
		RunE: func(cmd *cobra.Command, args []string) error {
			releases, err := engine.ListReleases(cmd.Context(), args[0], from)
			if err != nil {
				return err
			}
			var rows [][]string
			for _, release := range releases {
				remark := ""
				if release.Tested {
					remark = "tested"
				} else if release.Obstacle != "" {
					remark = "refused: " + release.Obstacle
				}
				rows = append(rows, []string{release.Version, release.Day, remark})
			}
			screen(cmd).Table([]string{"release", "published", "remark"}, rows)
			return nil
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "start at this `version`")
	return cmd
}

func newAppsCheck() *cobra.Command {
	var options engine.CheckOptions
	cmd := &cobra.Command{
		Use:               "check APP[@VERSION]",
		Short:             "Run a recipe through fixed controls, and say what works",
		Long:              "Run a recipe through fixed controls, and say what works.\n\nIt exits 1 if a control is broken. One that the app does not offer is no fault.",
		Example:           "  dyetrace apps check APP\n  dyetrace apps check my-app@1.2.3 --recipe study.cue --trust",
		Args:              takes(1, 1),
		ValidArgsFunction: completeApp,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := chooseOut(&options.Options, "check", nil); err != nil {
				return err
			}
			check, err := engine.CheckApp(cmd.Context(), args[0], options)
			if err != nil {
				return err
			}
			screen(cmd).Check(check, options.Out)
			return statusOf(check.Overall())
		},
	}
	addRunning(cmd, &options.Options)
	cmd.Flags().StringVar(&options.Recipe, "recipe", "", "take the recipe from apps or gateways in this CUE `file`, such as a study")
	cmd.Flags().BoolVar(&options.Trust, "trust", false, "allow that recipe, and show its runs your files")
	return cmd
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
		removed, err := engine.Uninstall(engine.Release{App: app, Version: version})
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
