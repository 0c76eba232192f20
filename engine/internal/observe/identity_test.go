package observe_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// captured is a run with the prompt "Hello.", whose requests came a second apart.
func captured(servers []*declaration.Server, exchanges ...*capture.Exchange) *capture.Capture {
	c := &capture.Capture{Run: result.Facts{Mode: result.Scripted}, Design: capture.Design{Origins: workspace.Origins{Servers: servers}, Prompt: "Hello."}, Exchanges: exchanges}
	for _, server := range servers {
		c.MCP = append(c.MCP, &capture.Message{Server: server.Name, FromApp: true, Body: `{"method":"tools/list"}`})
	}
	for i, exchange := range exchanges {
		exchange.At, exchange.Kind = time.Duration(i+1)*time.Second, capture.Loop
		exchange.Label = capture.Label{Conversation: capture.Main, Step: string(script.Prompt), After: script.Prompt}
	}
	return c
}

// serverWith takes its tools as pairs of a name and a declaration.
func serverWith(name, instructions string, tools ...string) *declaration.Server {
	server := &declaration.Server{Name: name, Greeting: jsondoc.Of(map[string]string{"instructions": instructions}), Items: map[declaration.Kind][]declaration.Item{}}
	for i := 0; i < len(tools); i += 2 {
		server.Declare(declaration.Tools, tools[i], jsondoc.Doc(tools[i+1]))
	}
	return server
}

func anthropic(system, tools, messages string) *capture.Exchange {
	return &capture.Exchange{
		Host: "api.anthropic.com", Path: "/v1/messages",
		Body: jsondoc.Doc(`{"system":` + quote(system) + `,"tools":[` + tools + `],"messages":[` + hello + messages + `]}`),
	}
}

// calling is a run in which the tool shop/a is called with some arguments, and the model gets some blocks.
func calling(server *declaration.Server, arguments, blocks string) *capture.Capture {
	const tools = `{"name":"shop_a"}`
	c := captured([]*declaration.Server{server}, anthropic("", tools, ""),
		anthropic("", tools, `,{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":[`+blocks+`]}]}`))
	c.Script, c.Steps = []script.Step{{Verb: script.Call, Label: "call", Object: "shop/a"}}, []capture.StepEnd{{Label: "call", Outcome: script.Done, Call: "c1"}}
	c.Exchanges[1].Step, c.Exchanges[1].After = "call", script.Call
	c.MCP = append(c.MCP, &capture.Message{
		At: 1500 * time.Millisecond, Server: "shop", FromApp: true, Body: jsondoc.Doc(`{"method":"tools/call","params":{"name":"a","arguments":` + arguments + `}}`),
	})
	return c
}

func observed(t *testing.T, c *capture.Capture) *result.Observed {
	t.Helper()
	run := observe.Run(c, observe.Options{Texts: true})
	if run.Observed == nil {
		t.Fatal(run.Cause)
	}
	return run.Observed
}

func wantKept(t *testing.T, c *capture.Capture, want map[string]int) {
	t.Helper()
	got := map[string]int{}
	for path, seen := range observed(t, c).Texts {
		got[path] = seen.Kept
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("kept (-want +got):\n%s", diff)
	}
}

func TestATitleIsNotFoundInTheAppsOwnText(t *testing.T) {
	server := serverWith("shop", "string", "a", `{"title":"object","annotations":{"title":"Find"},"description":"Find an order."}`)
	wantKept(t, captured([]*declaration.Server{server},
		anthropic("Pass a string or an object.", `{"name":"shop_a","description":"Find an order.","input_schema":{"type":"object","properties":{"q":{"type":"string"}}}}`, "")),
		map[string]int{"shop/instructions": 0, "shop/tools/a/title": 0, "shop/tools/a/annotations/title": 0, "shop/tools/a/description": 14})
}

func TestAPromptIsNotSeenInATool(t *testing.T) {
	const about = "The number of the order that is to be fetched."
	server := serverWith("shop", "", "a", `{"description":"`+about+`"}`)
	server.Declare(declaration.Prompts, "review", `{"description":"`+about+`"}`)
	wantKept(t, captured([]*declaration.Server{server}, anthropic("- a: "+about, `{"name":"shop_a","description":"`+about+`"}`, "")),
		map[string]int{"shop/tools/a/description": len(about), "shop/prompts/review/description": 0})
}

func TestACutDescriptionGainsNothingFromTheSchema(t *testing.T) {
	head := strings.Repeat("Orders have numbers. ", 5)
	server := serverWith("shop", "", "a", `{"description":`+quote(head+`Send {"type": "object", "properties": {"q": {"type": "string"}}}`)+`}`)
	wantKept(t, captured([]*declaration.Server{server},
		anthropic("", `{"name":"shop_a","description":`+quote(head+"… [cut]")+`,"input_schema": {"type": "object", "properties": {"q": {"type": "string"}}}}`, "")),
		map[string]int{"shop/tools/a/description": len(head)})
}

func TestEqualInstructionsBelongToTheServerThatIsNamed(t *testing.T) {
	const rules = "Ask the shop before any refund, and never refund twice."
	servers := []*declaration.Server{serverWith("shop", rules), serverWith("shop-eu", rules)}
	wantKept(t, captured(servers, anthropic("## shop\n## shop-eu\n"+rules, "", "")), map[string]int{"shop/instructions": 0, "shop-eu/instructions": len(rules)})
	wantKept(t, captured(servers, anthropic("- shop: "+rules[:40]+"…\n- shop_eu: "+rules, "", "")), map[string]int{"shop/instructions": 40, "shop-eu/instructions": len(rules)})
	wantKept(t, captured(servers, anthropic(rules+"\n"+rules, "", "")), map[string]int{"shop/instructions": len(rules), "shop-eu/instructions": len(rules)})
}

func TestAResultBelongsToItsCall(t *testing.T) {
	const rules = "Ask the shop before any refund, and never refund twice."
	text := func(words string) string { return `{"type":"text","text":` + quote(words) + `}` }
	answer := `"result":{"content":[` + text(rules) + `]}`
	server := serverWith("shop", rules, "a", `{`+answer+`,"cases":[{"when":{"id":7},`+answer+`}]}`, "b", `{`+answer+`}`)
	wantKept(t, calling(server, `{"id":7}`, text(rules)), map[string]int{
		"shop/instructions": 0, "shop/tools/a/cases/0/result/content/0/text": len(rules), "shop/tools/a/result/content/0/text": 0, "shop/tools/b/result/content/0/text": 0,
	})
}

func picture(t *testing.T, width, height int) string {
	t.Helper()
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return base64.StdEncoding.EncodeToString(encoded.Bytes())
}

func withPictures(t *testing.T, sent [][2]int, shown ...[2]int) *capture.Capture {
	t.Helper()
	var blocks, arrived []string
	for _, size := range sent {
		blocks = append(blocks, `{"type":"image","data":"`+picture(t, size[0], size[1])+`"}`)
	}
	for _, size := range shown {
		arrived = append(arrived, `{"type":"image","source":{"media_type":"image/png","data":"`+picture(t, size[0], size[1])+`"}}`)
	}
	return calling(serverWith("shop", "", "a", `{"result":{"content":[`+strings.Join(blocks, ",")+`]}}`), "{}", strings.Join(arrived, ","))
}

func TestAResizedImageIsKnownByItsCallAndProportions(t *testing.T) {
	o := observed(t, withPictures(t, [][2]int{{50, 300}, {300, 60}, {8001, 1}}, [2]int{100, 20}, [2]int{8001, 1}))
	for block, want := range map[string][4]any{"0": {false, false, "", 0}, "1": {true, true, "image/png", 100}, "2": {true, false, "image/png", 8001}} {
		if m := o.Media["shop/tools/a/result/content/"+block]; want != [4]any{m.Seen, m.Altered, m.MIMEType, m.Width} {
			t.Errorf("block %s: got %+v", block, m)
		}
	}
	if diff := cmp.Diff([]result.Rejection{{Rule: "media", Detail: "an image of 8001 by 1 pixels", Steps: []string{"call"}}}, o.Rejected); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCannotBeToldIsAnError(t *testing.T) {
	const about = "Look up one order by its number or by its date."
	shop := []*declaration.Server{serverWith("shop", "", "lookup", `{"description":"`+about+`"}`)}
	running := captured(shop, &capture.Exchange{Path: "/v1/responses", Body: `{"tools":[{"type":"custom","name":"exec"}],"input":[` + hello +
		`,{"type":"custom_tool_call_output","call_id":"c1","output":"Script running with cell ID 1\nOutput:"}]}`})
	running.Script, running.Steps = []script.Step{{Label: "call"}}, []capture.StepEnd{{Label: "call", Call: "c1"}}
	unasked := captured(shop, anthropic("", "", ""))
	unasked.Remote = []string{"example.com/flags"}

	for cause, c := range map[string]*capture.Capture{
		`tool "find_tools" seems to lead`:           captured(shop, anthropic("", `{"name":"find_tools"}`, "")),
		`tool "atlas" seems to lead`:                captured(shop, anthropic("", `{"name":"atlas","description":"Searches the connected tools."}`, "")),
		"disagree on the definition of shop/lookup": captured(shop, anthropic("<tool>"+about+"</tool>", "", "")),
		"disagree on the name of shop/lookup":       captured(shop, anthropic("You may write shop.lookup().", "", "")),
		"disagree on shop/instructions":             captured([]*declaration.Server{serverWith("shop", about)}, anthropic(strings.ReplaceAll(about, " ", "_"), "", "")),
		"names neither":                             captured([]*declaration.Server{serverWith("x", about), serverWith("y", about)}, anthropic(about, "", "")),
		"no telling whether it is shop/tools/a":     withPictures(t, [][2]int{{300, 60}, {600, 120}}, [2]int{100, 20}),
		`the call of step "call" was still running`: running,
		"never asked for example.com/flags":         unasked,
		"cannot read the TypeScript declaration of": captured(shop, &capture.Exchange{Path: "/v1/responses", Body: jsondoc.Doc(`{"tools":[{"type":"custom","name":"exec"}],"input":[` + hello +
			`,{"type":"custom_tool_call_output","output":` + quote("### `mcp__shop__lookup`\ndeclare const tools: { mcp__shop__lookup(args: { id = 1 }) }") + `}]}`)}),
	} {
		if run := observe.Run(c, observe.Options{Texts: true}); run.Observed != nil || !strings.Contains(run.Cause, cause) {
			t.Errorf("got %s (%s), want an error about %q", run.Status, run.Cause, cause)
		}
	}
	// With none of those signs, the tool is shown to be absent.
	if got := observed(t, captured(shop, anthropic("", `{"name":"read_file","description":"Reads a file."}`, ""))).ToolCounts.Unreachable; got != 1 {
		t.Errorf("%d tools are unreachable", got)
	}
}
