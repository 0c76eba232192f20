// Command dyetrace shows what agent apps really pass from an MCP server to their model.
package main

import (
	"os"

	"github.com/dyetrace/dyetrace/engine"
)

func main() {
	engine.ServeHelper()
	os.Exit(execute(os.Args[1:]))
}
