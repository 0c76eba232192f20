package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print dyetrace's version",
		Example: "  dyetrace version",
		Args:    takes(0, 0),
		Run: func(cmd *cobra.Command, _ []string) {
			version := "(devel)"
			if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
				version = info.Main.Version
			}
			say(cmd, "dyetrace %s %s %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
