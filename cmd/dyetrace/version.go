package main

import (
	"cmp"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// released is the version that `make dist` links in.
var released string

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print dyetrace's version",
		Example: "  dyetrace version",
		Args:    takes(0, 0),
		Run: func(cmd *cobra.Command, _ []string) {
			say(cmd, "dyetrace %s %s %s/%s", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}

func version() string {
	built := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(released, built, "(devel)")
}
