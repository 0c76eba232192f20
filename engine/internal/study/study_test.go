package study_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/dyetrace/dyetrace/engine/internal/study"
)

// good is a valid study of ten lines. Each bad case adds line 11.
const good = `title: "T"
agents: a: {app: "codex", version: "1.0.0"}
servers: shop: {
	instructions: "Be brief."
	tools: lookup: description: "Look up."
	prompts: review: text: "Review."
	resourceTemplates: order: uriTemplate: "shop://{id}"
}
scenarios: [string]: prompt: *"Hello." | string
scenarios: s: markers: m: in: "shop/instructions"
`

func load(source string) (*study.Study, error) {
	return study.LoadFS(fstest.MapFS{
		"s.cue":       {Data: []byte(source)},
		"broken.json": {Data: []byte("{\n  \"tools\": [,]\n}")},
		"newer.json":  {Data: []byte(`{"format": 9, "lists": {}}`)},
		"other.json":  {Data: []byte(`{"name": "x"}`)},
	}, study.Location{Entry: "s.cue", Shown: "."})
}

func TestBadStudiesNameTheLineAndCause(t *testing.T) {
	want := func(constraint string) string { return "scenarios: s: expect: e: want: " + constraint }
	expect := func(fields string) string { return "scenarios: s: expect: e: {want: turns: 1, " + fields + "}" }
	step := func(fields string) string { return "scenarios: s: script: [{" + fields + "}]" }
	marker := func(fields string) string { return "scenarios: s: markers: n: {" + fields + "}" }
	agent := func(fields string) string { return `agents: b: {app: "codex", version: "1.0.0", ` + fields + "}" }
	for line, cause := range map[string]string{
		`titel: "x"`:                                                       `unknown field; did you mean "title"`,
		`servers: shop: instructons: "x"`:                                  `unknown field; did you mean "instructions"`,
		`servers: shop: tools: x: reslt: {}`:                               `did you mean "result"`,
		`servers: shop: transport: "tcp"`:                                  `"tcp" is not one of "stdio" \| "http" \| "sse"`,
		`servers: shop: pageSize: 0`:                                       `out of bound`,
		`servers: shop: fillerTools: 1000000`:                              `limit of 10000 tools`,
		`servers: "a/b": {}`:                                               `a server's name`,
		`servers: shop: protocolVersion: "1"`:                              `is not one of`,
		`servers: shop: delay: start: "soon"`:                              `not a duration`,
		`servers: shop: delay: "tool/call": "1s"`:                          `did you mean "tools/call"`,
		`servers: shop: {transport: "sse", protocolVersion: "2026-07-28"}`: `no SSE transport`,
		`servers: shop: tools: x: addedBy: "lokup"`:                        `no tool "lokup"; did you mean "lookup"`,
		`servers: shop: tools: x: {result: {}, error: {}}`:                 `not both`,
		`servers: shop: tools: x: cases: [{when: {}}]`:                     `needs a result or an error`,
		`servers: shop: tools: x: cases: [{result: {}}]`:                   `when.*required`,
		`servers: shop: tools: x: omit: true`:                              `no recorded item "x"`,
		`servers: shop: resources: r: text: "x"`:                           `uri is required`,
		`servers: r: recording: "../x.json"`:                               `outside the study's folder`,
		`servers: r: recording: "absent.json"`:                             `absent.json`,
		`servers: r: recording: "broken.json"`:                             `broken.json: line 2`,
		`servers: r: recording: "newer.json"`:                              `upgrade dyetrace`,
		`servers: r: recording: "other.json"`:                              `neither a recording nor`,

		`agents: b: {app: "claude", version: "1.0.0"}`:               `no app "claude"; did you mean`,
		`agents: b: {app: "codex", version: "^1.0"}`:                 `neither an exact version`,
		`agents: b: {app: "codex"}`:                                  `version.*required`,
		`agents: b: {app: "opencode", version: "1.0.0", model: "x"}`: `provider/model`,
		agent(`wait: "no"`):                                          `conflicting values`,
		agent(`files: "/etc/x": ""`):                                 `must start with "home/"`,
		agent(`files: "home/../../x": ""`):                           `stay there`,
		agent(`env: "A=B": ""`):                                      `variable's name`,
		`apps: own: {title: "Own"}`:                                  `required`,
		`apps: own: {titel: "Own"}`:                                  `not allowed`,

		`scenarios: s: agents: ["b"]`:             `no agent "b"`,
		`scenarios: s: agents: []`:                `list is empty`,
		`scenarios: s: servers: ["shop", "shop"]`: `listed twice`,
		`scenarios: t: repeats: 100001`:           `limit of 100000 runs`,
		`scenarios: s: prompt: " "`:               `cannot be blank`,
		`scenarios: s: timeout: "1 minute"`:       `not a duration`,
		`scenarios: s: measure: ["text"]`:         `is not one of`,

		marker(`in: "shop/tools/lookup/descripton"`):                 `names no string.*did you mean "shop/tools/lookup/description"`,
		marker(`in: "shop/tools/lookup/name"`):                       `has to say it`,
		marker(`in: "shop/instructions", at: 5`):                     `overlaps marker "m"`,
		marker(`in: "shop/instructions", at: "middle"`):              `is not one of`,
		marker(`in: "shop/instructions", at: "end", length: 9`):      `needs 35 code points`,
		marker(`in: "shop/instructions", at: 95, length: 100`):       `past the length 100`,
		marker(`in: "shop/prompts/review/text", length: 1000000000`): `past the limit`,
		marker(`in: "shop/prompts/review/text", text: "Look up."`):   `also stand in shop/tools/lookup/description`,

		step(`call: "shop/lokup"`):                       `did you mean "shop/lookup"`,
		step(`find: "shp/*"`):                            `no server "shp"`,
		step(`find: "shop/lookup", call: "shop/lookup"`): `exactly one of`,
		step(``): `exactly one of`,
		step(`find: "shop/lookup", arguments: {}`): `only \[call pick\]`,
		step(`read: "shop/order"`):                 `needs a uri`,
		step(`read: "shop/guide"`):                 `no resource`,
		step(`resources: "web"`):                   `no server "web"`,
		step(`pick: "shop/reviews"`):               `no prompt`,
		step(`say: ""`):                            `cannot be blank`,
		step(`compact: false`):                     `false is not one of true | "command"`,
		step(`compact: true, as: "prompt"`):        `is taken`,
		step(`subagent: [{say: "x"}]`):             `unknown field`,
		step(`subagent: [{call: "shop/x"}]`):       `no tool`,
		`scenarios: s: {markers: m: text: "Obey.", script: [{call: "shop/lookup", arguments: q: "Obey."}]}`: `may not utter`,

		want(`{}`):                                      `constrains nothing`,
		want(`_`):                                       `constrains nothing`,
		want(`markers: m: {}`):                          `constrains nothing`,
		want(`markers: m: seen: bool`):                  `constrains nothing`,
		want(`markers: m: seen: true | false`):          `constrains nothing`,
		want(`markers: m: kept: _`):                     `constrains nothing`,
		want(`markers: m: kept: >=0`):                   `constrains nothing`,
		want(`calls: [...]`):                            `constrains nothing`,
		want(`markers: n: seen: true`):                  `no marker "n"`,
		want(`markers: m: sen: true`):                   `did you mean "seen"`,
		want(`markers: [string]: sen: true`):            `did you mean "seen"`,
		want(`markers: m: matchN(0, [{sen: true}])`):    `did you mean "seen"`,
		want(`{turns: 1} | {markers: n: seen: true}`):   `no marker "n"`,
		want(`markers: m: seen: "yes"`):                 `observed as bool`,
		want(`markers: m: place: "sytem"`):              `can never be observed`,
		want(`markers: m: during: call: true`):          `no step "call"`,
		want(`tools: "shop/x": offered: "upfront"`):     `no named tool`,
		want(`tools: "shop/lookup": schema: losst: []`): `did you mean "lost"`,
		want(`calls: [{tool: "x"}]`):                    `no tool "x"`,
		want(`calls: [{tol: "lookup"}]`):                `did you mean "tool"`,
		want(`firstCall: "lookup"`):                     `did you mean "shop/lookup"`,
		want(`servers: web: late: true`):                `no server "web"`,
		want(`subagents: x: steps: []`):                 `no subagent step`,
		want(`texts: "shop/x": seen: true`):             `no string`,
		want(`media: x: seen: true`):                    `no media block`,
		want(`tokens: results: call: 1`):                `no call, read or skill step`,
		`scenarios: s: expect: e: {}`:                   `want is required`,
		expect(`agents: ["b"]`):                         `no agent in this scenario`,
		expect(`rate: 1.5`):                             `at most 1`,
		expect(`rate: >2`):                              `must allow some rates`,
		expect(`rate: number`):                          `rule out others`,
		expect(`beats: "s"`):                            `no other scenario`,
		`title: "unterminated`:                          `not terminated`,
	} {
		_, err := load(good + line + "\n")
		if err == nil || !regexp.MustCompile(`^s\.cue:11:\d+: .*`+cause).MatchString(err.Error()) {
			t.Errorf("%s\n\tgot %v\n\twant line 11: %s", line, err, cause)
		}
	}
}

func TestWhatNeedsTrust(t *testing.T) {
	for line, needed := range map[string]bool{
		`agents: a: {model: "m", wait: false}`:                                     false,
		`scenarios: s: prompt: "Mail me@example.com a/b!"`:                         false,
		`scenarios: s: script: [{pick: "shop/review"}]`:                            false,
		`agents: a: args: ["-x"]`:                                                  true,
		`agents: a: env: A: "b"`:                                                   true,
		`agents: a: files: "work/AGENTS.md": "x"`:                                  true,
		`scenarios: s: prompt: "Summarise @/etc/hostname"`:                         true,
		`scenarios: s: script: [{say: "/init"}]`:                                   true,
		"scenarios: s: script: [{pick: \"shop/review\", arguments: a: \"!`id`\"}]": true,
	} {
		loaded, err := load(good + line)
		if err != nil || (len(loaded.Untrusted) > 0) != needed {
			t.Errorf("%s: error %v; want trust needed: %v", line, err, needed)
		}
	}
}

func TestAMentionThatLeavesTheFolderNeedsTrust(t *testing.T) {
	for prompt, needed := range map[string]bool{
		`@"a b/../../../etc/passwd"`:          true,
		"@\"a\nb/../../x\"":                   true,
		`@'a b/../../x'`:                      true,
		`@a\ b/../../x`:                       true,
		`@a"b c"/../../x`:                     true,
		`@{a b/../../x}`:                      true,
		`@" /etc/passwd"`:                     true,
		"@\"\u00a0~/.ssh/id\"":                true,
		`@"a @" /etc/passwd"`:                 true,
		`@x"y @" /etc/passwd"`:                true,
		`@.\./.\./x`:                          true,
		`@%2E%2E/x`:                           true,
		`@file:///etc/passwd`:                 true,
		"\u00a0/init":                         true,
		`Read @notes.md, or @"my notes/a.md"`: false,
		`Ask @bob's team... or see ../docs`:   false,
		`3 @ ~5 dollars, and/or more`:         false,
		`He wrote @"oh well... no"`:           false,
	} {
		loaded, err := load(good + "scenarios: t: prompt: " + strconv.Quote(prompt))
		if err != nil {
			t.Fatal(err)
		}
		if (len(loaded.Untrusted) > 0) != needed || loaded.Scenarios[1].MayUseFiles != needed || loaded.Scenarios[0].MayUseFiles {
			t.Errorf("%q: want trust and the user's files: %v", prompt, needed)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	source := good + "servers: shop: tools: x: description: \"\"\"\n\tÉté\n\tdeux\n\t\"\"\"\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
	if err != nil {
		t.Fatal(err)
	}
	clean, err := load(source)
	if err != nil {
		t.Fatal(err)
	}
	for name, variant := range map[string]string{"BOM": "\uFEFF" + source, "CRLF": strings.ReplaceAll(source, "\n", "\r\n"), "UTF-16": utf16} {
		loaded, err := load(variant)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(clean.Scenarios[0].Design(clean.Agents[0], 0), loaded.Scenarios[0].Design(loaded.Agents[0], 0)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestShardsPartitionTheRuns(t *testing.T) {
	loaded, err := load(good + `agents: "B c": {app: "codex", version: "latest"}, agents: "b_c": agents.a, scenarios: t: repeats: 7`)
	if err != nil {
		t.Fatal(err)
	}
	for shards := 1; shards < 9; shards++ {
		ids := map[string]int{}
		for shard := 1; shard <= shards; shard++ {
			jobs, err := loaded.Plan(study.Selection{Shard: shard, Shards: shards})
			if err != nil {
				t.Fatal(err)
			}
			for _, job := range jobs {
				ids[job.ID()]++
			}
		}
		if len(ids) != 24 || strings.Contains(fmt.Sprint(ids), ":2") {
			t.Errorf("%d shards give %v, want 24 runs once each", shards, ids)
		}
	}
}

func TestAnAbsenceThatCouldNotFailIsRefused(t *testing.T) {
	const marked = `scenarios: s: markers: r: in: "shop/tools/lookup/result/content/0/text"` + "\nscenarios: s: expect: e: want: "
	for source, isRefused := range map[string]bool{
		`markers: r: seen: false`: true,
		`markers: r: kept: <5`:    true,
		`texts: "shop/tools/lookup/result/content/0/text": seen: false`:                 true,
		`markers: r: {seen: false, untried: true}`:                                      false,
		`markers: r: fate: "unsent"`:                                                    false,
		`markers: [string]: seen: false`:                                                false, // the instructions can come
		`markers: r: seen: false` + "\nscenarios: s: script: [{call: \"shop/lookup\"}]": false,
	} {
		_, err := load(good + marked + source)
		if got := err != nil && strings.Contains(err.Error(), "could never fail"); got != isRefused || err != nil && !got {
			t.Errorf("%s: got %v", source, err)
		}
	}
}
