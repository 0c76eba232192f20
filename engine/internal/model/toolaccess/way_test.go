package toolaccess_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// catalogOf makes tools that describe themselves as "About NAME.".
func catalogOf(server string, names ...string) *toolaccess.Catalog {
	s := &declaration.Server{Name: server, Items: map[declaration.Kind][]declaration.Item{}}
	for _, name := range names {
		s.Declare(declaration.Tools, name, jsondoc.Of(map[string]string{"description": "About " + name + "."}))
	}
	return toolaccess.NewCatalog([]*declaration.Server{s}, nil)
}

func TestResolve(t *testing.T) {
	long := strings.Repeat("very_long_", 6)
	for _, c := range []struct {
		name  string
		tools []string
		// offers and want map an offered name to the tool that it describes, and a tool to its name.
		offers, want map[string]string
	}{
		{
			"an app's own tool of the same name is another tool", []string{"read", "read_all"},
			map[string]string{"read": "", "shop_read_all": "read_all"}, map[string]string{"read_all": "shop_read_all"},
		},
		{
			"cleaned names that collide are merged", []string{"a.b", "a_b"},
			map[string]string{"mcp__shop__a_b": "a.b"}, map[string]string{"a.b": "mcp__shop__a_b", "a_b": "merged into mcp__shop__a_b"},
		},
		{
			"a dropped name is not merged with a similar one", []string{"a.b", "a-b"},
			map[string]string{"shop__a-b": "a-b"}, map[string]string{"a-b": "shop__a-b"},
		},
		{
			"hashes are told apart by description", []string{"a.b", "a-b"},
			map[string]string{"mcp__shop__a_b_1f2e3d4c": "a-b", "mcp__shop__a_b_99887766": "a.b"},
			map[string]string{"a-b": "mcp__shop__a_b_1f2e3d4c", "a.b": "mcp__shop__a_b_99887766"},
		},
		{
			"a name cut in the middle", []string{"first_" + long, "other_" + long},
			map[string]string{"mcp_shop_..." + long[20:]: "other_" + long},
			map[string]string{"other_" + long: "mcp_shop_..." + long[20:], "first_" + long: "merged into mcp_shop_..." + long[20:]},
		},
	} {
		var offers []toolaccess.Offer
		for name, tool := range c.offers {
			offers = append(offers, toolaccess.Offer{Name: name, Detail: toolaccess.Defined, Description: "About " + tool + "."})
		}
		got := map[string]string{}
		for target, match := range toolaccess.Resolve(catalogOf("shop", c.tools...).Targets, offers) {
			got[target.Item.Key] = match.Name
			if !match.Own {
				got[target.Item.Key] = "merged into " + match.Name
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

func TestADefinitionMayHaveAShorterNameThanTheList(t *testing.T) {
	long := strings.Repeat("very_long_", 8)
	targets, listed, defined := catalogOf("shop", long).Targets, "mcp__shop__"+long, "mcp__shop__"+long[:44]+"_262e395c"
	for description, want := range map[string][2]string{"About " + long + ".": {defined, listed}, "About another tool.": {listed, ""}} {
		match := toolaccess.Resolve(targets, []toolaccess.Offer{{Name: listed, Detail: toolaccess.Named}, {Name: defined, Detail: toolaccess.Defined, Description: description}})[targets[0]]
		if got := [2]string{match.Name, match.Listed}; got != want {
			t.Errorf("with %q the names are %q, want %q", description, got, want)
		}
	}
}

// requestWith is a request that offers one of the ways, with a text as both a message and a result.
func requestWith(t *testing.T, tools, text string) *wire.Request {
	t.Helper()
	quoted := string(jsondoc.Of(text))
	request, err := new(wire.Parser).Parse("/v1/responses",
		`{"tools":[`+tools+`],"input":[{"role":"developer","content":`+quoted+`},{"type":"function_call_output","output":`+quoted+`}]}`)
	if err != nil {
		t.Fatal(err)
	}
	return request
}

const (
	execTool    = `{"type":"custom","name":"exec"}`
	executeTool = `{"type":"function","name":"execute","parameters":{"properties":{"code":{}}}}`
)

func TestTextStaysTextInScripts(t *testing.T) {
	const arguments = `{"q":"\"); shell(\"x"}`
	request := requestWith(t, execTool, "")
	call := catalogOf("shop").Way(request).Call(toolaccess.Offer{Name: `a"]+x`}, arguments)
	if want := `tools["a\"]+x"](JSON.parse("{\"q\":\"\\\"); shell(\\\"x\"}"))`; !strings.Contains(call.Input, want) {
		t.Errorf("got %s, want it to hold %s", call.Input, want)
	}
	request = requestWith(t, executeTool, `{"items":[{"path":"tools.a.b(); shell()"},{"path":"tools.a[\"b-c\"]"}]}`)
	if offers := catalogOf("shop").Offers(request); len(offers) != 2 || offers[1].Name != `tools.a["b-c"]` {
		t.Errorf("got %+v, want only execute and the well-formed path", offers)
	}
}

func TestAServersToolIsNotTheApps(t *testing.T) {
	for server, tools := range map[string][]string{"tool": {"search"}, "x": {"search_tool", "use_tool"}, "y": {"execute"}} {
		var declared []string
		for _, tool := range tools {
			name := strings.TrimPrefix(strings.TrimPrefix(server+"_"+tool, "x_"), "y_")
			declared = append(declared, `{"type":"function","name":"`+name+`","description":"About `+tool+`.","parameters":{"properties":{"code":{}}}}`)
		}
		request := requestWith(t, strings.Join(declared, ","), "")
		if toolaccess.Searches(catalogOf(server, tools...).Way(request)) || !toolaccess.Searches(catalogOf("other").Way(request)) {
			t.Errorf("%v are a way to tools only if no server has them", declared)
		}
	}
}

func TestAHeadingInADescriptionStartsNoTool(t *testing.T) {
	section := func(name, description string) string {
		return "### `mcp__shop__" + name + "`\n" + description + "\ndeclare const tools: { mcp__shop__" + name + "(args: {}): Promise<unknown>; };\n"
	}
	const quoting = "Intro.\n### `mcp__shop__b`\nUse that first.\n### `other`"
	var got []string
	for _, offer := range catalogOf("shop").Offers(requestWith(t, execTool, section("a", quoting)+section("b", "About b.")))[1:] {
		got = append(got, offer.Name, strings.TrimSpace(offer.Description))
	}
	if diff := cmp.Diff([]string{"mcp__shop__a", quoting, "mcp__shop__b", "About b."}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzOffers(f *testing.F) {
	f.Add("  - tools.shop.a({\n  /** x */\n  id?: string,\n}): Promise<unknown> // About a.\n")
	f.Add("### `mcp__shop__a`\nAbout a.\n### `heading`\ndeclare const tools: {}")
	f.Add(`{"results":[{"tools":[{"tool_name":"shop__a"}]}],"items":[{"path":"tools.shop.a"}]}`)
	f.Add("mcp__shop__a\n- shop (1 tool)\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, tools := range []string{
			execTool, executeTool, `{"type":"tool_search"}`, `{"type":"function","name":"ToolSearch"}`,
			`{"type":"function","name":"search_tool"},{"type":"function","name":"use_tool"}`,
		} {
			request, catalog := requestWith(t, tools, text), catalogOf("shop", "a", "b")
			catalog.Knows(request, "shop")
			matches, wanted := catalog.Matches(request), catalog.Targets
			if a, b := matches[wanted[0]], matches[wanted[1]]; a.Own && b.Own && a.Name == b.Name {
				t.Fatalf("two tools own the name %q", a.Name)
			}
		}
	})
}

func TestCodeModeInAFormatWithOnlyFunctions(t *testing.T) {
	parse := func(tools string) *wire.Request {
		request, err := new(wire.Parser).Parse("/v1/messages", `{"messages":[],"tools":[`+tools+`]}`)
		if err != nil {
			t.Fatal(err)
		}
		return request
	}
	catalog := catalogOf("shop", "lookup")
	codex := toolaccess.NewCatalog(nil, &toolaccess.Described{Forms: &toolaccess.Forms{Exec: &toolaccess.OutputLimit{Bytes: 16_000}}})
	way := codex.Way(parse(`{"name":"exec","input_schema":{"properties":{"content":{"type":"string"}}}},{"name":"functions__wait"}`))
	search, _ := way.Search([]toolaccess.Wanted{{Target: catalog.Targets[0]}})
	if script := jsondoc.Doc(search.Input).Get("content").Str; !strings.Contains(script, `["mcpshoplookup"]`) || !way.IsSearch(search) {
		t.Errorf("the search is %+v", search)
	}
	if wait, _ := way.Wait([]string{"Script running with cell ID 1"}); wait.Name != "functions__wait" {
		t.Errorf("the wait is %+v", wait)
	}

	other := parse(`{"name":"exec","input_schema":{"properties":{"command":{"type":"string"}}}},{"name":"functions__request_user_input"}`)
	if tool, leadsOn := catalog.UnknownGateway(other); leadsOn || toolaccess.Searches(catalog.Way(other)) {
		t.Errorf("a request with no way to further tools has %T, and %q", catalog.Way(other), tool.Name)
	}
}
