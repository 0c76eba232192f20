package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
)

// addSelection adds the flags that choose some of a study's runs.
func addSelection(cmd *cobra.Command, selection *engine.Selection) {
	flags := cmd.Flags()
	flags.StringSliceVar(&selection.Agents, "agent", nil, "only the agent of this `name`, or the group all, apps or sdks; may be repeated (default: those that are not extra)")
	flags.StringSliceVar(&selection.Scenarios, "scenario", nil, "only the scenarios of this `name`; may be repeated")
	flags.Func("shard", "only part `I/N` of the runs, with I from 1 to N", func(text string) error {
		index, count, _ := strings.Cut(text, "/")
		// What is not a number becomes 0, which is out of range.
		selection.Shard, _ = strconv.Atoi(index)
		selection.Shards, _ = strconv.Atoi(count)
		if selection.Shard < 1 || selection.Shard > selection.Shards {
			return errors.New("write I/N, with I from 1 to N")
		}
		return nil
	})
}
