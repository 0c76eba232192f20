// Shop is a small stdio MCP server with a start-here tool, for trying `dyetrace init --first-call`.
package main

import (
	"context"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type order struct {
	ID string `json:"id" jsonschema:"the order's number"`
}

func text(words string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: words}}}
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1.0.0"}, &mcp.ServerOptions{Instructions: "Tools for a shop's orders."})
	mcp.AddTool(server, &mcp.Tool{Name: "get_instructions", Description: "Returns the shop's playbook."},
		func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			return text("Look the order up by its number, then tell the customer its state."), nil, nil
		})
	mcp.AddTool(server, &mcp.Tool{Name: "lookup_order", Description: "Look up one order by its number."},
		func(_ context.Context, _ *mcp.CallToolRequest, o order) (*mcp.CallToolResult, any, error) {
			return text("Order " + o.ID + " shipped on Monday."), nil, nil
		})
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
