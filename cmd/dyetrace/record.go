package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/dyetrace/dyetrace/engine/recording"
)

func newRecord() *cobra.Command {
	var flags serverFlags
	var out string
	var overwrite, afresh bool
	cmd := &cobra.Command{
		Use:   "record [flags] [-- COMMAND...]",
		Short: "Take a snapshot of a real MCP server",
		Long: `Take a snapshot of a real MCP server, for a study to use as a server's shape.

It calls only the tools that --call names, and keeps the other results of a file that it replaces.
Where the server echoes a secret, the recording has a stand-in of the same length.`,
		Example: `  dyetrace record --out shop.json -- npx my-server
  dyetrace record --url http://localhost:3000/mcp --header 'Authorization: Bearer ...'
  dyetrace record --config .mcp.json --server shop --call 'lookup={"id": "7"}'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := os.Stat(out); err == nil && !overwrite {
				return fmt.Errorf("%s exists; pass --overwrite to replace it", out)
			}
			if len(flags.names) > 1 {
				return errors.New("a recording is of one server, so give one --server; audit takes several")
			}
			server := flags.with(args)
			// Whatever would keep the recording from being stored must fail before a tool is called.
			if err := unix.Access(filepath.Dir(out), unix.W_OK); out != "" && err != nil {
				return fmt.Errorf("cannot write into %s: %w", filepath.Dir(out), err)
			}
			if info, err := os.Stat(out); err == nil && info.Size() > 0 && !afresh {
				if server.Earlier, err = recording.Read(out); err != nil {
					return fmt.Errorf("%w; to replace it and lose its results, pass --afresh too", err)
				}
			}
			recorded, err := recording.Record(cmd.Context(), server)
			if err != nil {
				return err
			}
			note(recorded.Summary())
			if out != "" {
				return renameio.WriteFile(out, recorded.JSON(), 0o644)
			}
			_, err = cmd.OutOrStdout().Write(recorded.JSON())
			return err
		},
	}
	flags.add(cmd)
	cmd.Flags().StringVarP(&out, "out", "o", "", "write the recording to this `file` (default: standard output)")
	cmd.Flags().BoolVar(&overwrite, "overwrite", false, "replace that file, but keep its results and record its clients again")
	cmd.Flags().BoolVar(&afresh, "afresh", false, "keep none of that file's results and clients")
	return cmd
}
