package provider_test

import (
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

func TestBilledTool(t *testing.T) {
	for request, want := range map[jsondoc.Doc]string{
		`{"tools":[{"name":"a"},{"type":"web_search_20250305","name":"web_search"}]}`:     "web_search_20250305",
		`{"input":[{"role":"user"},{"tools":[{"type":"function"},{"type":"x_search"}]}]}`: "x_search",
		`{"tools":[{"functionDeclarations":[]},{"googleSearch":{}}]}`:                     "googleSearch",
		`{"messages":[],"web_search_options":{}}`:                                         "web_search_options",
		`{"tools":[{"type":"function","name":"web_search"},{"type":"tool_search"}]}`:      "",
		`{"tools":[{"functionDeclarations":[{"name":"google_search"}]}]}`:                 "",
	} {
		if got := provider.BilledTool(request); got != want {
			t.Errorf("%s: got %q, want %q", request, got, want)
		}
	}
}
