package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dyetrace/dyetrace/engine"
)

const (
	defaultOut = engine.DefaultOut
	stamp      = "20060102-150405"
)

// addOut adds the flags that say where results go.
func addOut(cmd *cobra.Command, options *engine.Options) {
	cmd.Flags().StringVarP(&options.Out, "out", "o", "", "the results `folder` (default: a new one in "+defaultOut+")")
	cmd.Flags().BoolVar(&options.Overwrite, "overwrite", false, "replace earlier results in the folder")
}

// chooseOut names a new results folder after a study or, to resume, finds the newest one that resumes accepts.
// Studies in different places can have the same name.
func chooseOut(options *engine.Options, subject string, resumes func(dir string) bool) error {
	if options.Out != "" {
		return nil
	}
	absolute, err := filepath.Abs(subject)
	if err != nil {
		return err
	}
	prefix := strings.TrimSuffix(filepath.Base(absolute), ".cue") + "-"
	earlier, _ := os.ReadDir(defaultOut) // there may be none
	for _, entry := range slices.Backward(earlier) {
		rest, named := strings.CutPrefix(entry.Name(), prefix)
		dir := filepath.Join(defaultOut, entry.Name())
		if _, err := time.Parse(stamp, rest); options.Resume && named && err == nil && resumes(dir) {
			options.Out = dir
			return nil
		}
	}
	for when := time.Now().UTC(); err == nil; when = when.Add(time.Second) {
		options.Out = filepath.Join(defaultOut, prefix+when.Format(stamp))
		_, err = os.Stat(options.Out)
	}
	return nil
}
