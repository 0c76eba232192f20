package toolaccess_test

import (
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

func TestATemplateIsFilledInOnce(t *testing.T) {
	template := toolaccess.Template{Arguments: `{"all":"$NAMES","code":"$NAME($ARGUMENTS)","in":["$ARGUMENTS"],"n":12345678901234567890,"query":"select:$NAMES $OTHER"}`}
	got := template.Fill(map[string]any{"$NAME": "$NAMES", "$NAMES": []string{"a", "b"}, "$ARGUMENTS": jsondoc.Doc(`{"q":"\"$NAME"}`)})
	const want = `{"all":["a","b"],"code":"$NAMES({\"q\":\"\\\"$NAME\"})","in":[{"q":"\"$NAME"}],"n":12345678901234567890,"query":"select:a,b $OTHER"}`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestATextStaysTextInAScript(t *testing.T) {
	template := toolaccess.Template{Arguments: `{"code":"read(\"$URI\")"}`}
	if got := jsondoc.Doc(template.Fill(map[string]any{"$URI": `a");\b`})).Get("code").Str; got != `read("a\");\\b")` {
		t.Errorf("the script is %s", got)
	}
}
