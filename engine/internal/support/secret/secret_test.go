package secret_test

import (
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/support/secret"
)

func TestWhichVariablesAreSecrets(t *testing.T) {
	for variable, want := range map[string]bool{
		"DB_PASS=hunter2": true, "apiKey=open-sesame": true, "PGPASSWORD=postgres": true, "PASSWORD_ADMIN=swordfish": true, "TOKEN_GITHUB=x7Kq92mZ": true,
		"SETTING=a-private-value": true, "SHOP=x7Kq92mZ": true, "AWS_ACCESS_KEY_ID=AKIA4X7QZ2B9": true,
		"KEYCLOAK_REALM=customers": false, "SORT_KEY=customers": false, "MAX_TOKENS=100000": false, "AUTH_MODE=certificate": false,
		"GIT_AUTHOR=somebody": false, "OPENAI_API_KEY=none": false, "USE_AUTH=true": false, "PWD=/somewhere/x7Kq92mZ": false,
		"JWT_ALGORITHM=RS256": false, "GCM_CREDENTIAL_STORE=cache": false, "SERVER=mcp-neo4j-cypher": false, "BYPASS=always": false,
		"TOKEN_FILE=/run/token": false, "MODEL=gpt-5-mini": false, "VIEW=customerOrders": false, "API_URL=https://api.example.com/v2/customers": false,
	} {
		name, value, _ := strings.Cut(variable, "=")
		set := secret.NewSet()
		set.Given(name, value)
		if got := len(set.Find("It is "+value+".")) > 0; got != want {
			t.Errorf("%s: a secret is %v, want %v", variable, got, want)
		}
	}
}

func TestAnUnescapedPasswordInAURL(t *testing.T) {
	for _, password := range []string{"p@ss/w0rd!x", "pass/word", "100%sure", "what?#no"} {
		set := secret.NewSet()
		set.Inherited("DATABASE_URL", "postgres://me:"+password+"@db/shop")
		if got := set.Hide("me " + password + " db/shop"); got != "me [redacted] db/shop" {
			t.Errorf("%s gives %q", password, got)
		}
	}
}

func TestAPackagesNameIsNoSecret(t *testing.T) {
	for _, command := range []string{
		"npx -y mcp-server-git", "uvx mcp-neo4j-cypher@0.4.1", "npx -y @modelcontextprotocol/server-everything@2026.8.31 stdio",
		"docker run -i --rm -e GITHUB_TOKEN ghcr.io/github/github-mcp-server", "npx mcp-remote https://mcp.example.com/v1/a11y-tools/sse",
	} {
		set := secret.NewSet()
		set.Command(strings.Fields(command))
		if found := set.Hide(command); found != command {
			t.Errorf("%s became %s", command, found)
		}
	}
}

func TestWhatIsReplaced(t *testing.T) {
	const key = "Zx81Qm4Tb7Wc0Lp3Vn6Hs9Dk2Fg5Jr8Y"
	set := secret.NewSet("EXEMPT")
	set.Add("KEY", key)
	set.Add("PEM", "-----BEGIN PRIVATE KEY-----\nMIIEvQ81Zt0b7Qw3Lk9Xc2Vn")
	set.Add("SHORT", "ab1c")
	set.Add("WORD", "orders")
	set.Given("exempt", "Qm4Tb7Zx81")
	for text, changes := range map[string]bool{
		key[:20] + "…": true, key[:16] + "\n" + key[16:]: true, "MIIEvQ81Zt0b7Qw3Lk9Xc2Vn": true, "pin=ab1c;": true,
		"Give a -----BEGIN PRIVATE KEY----- block.": false, "slab1cd": false, "Lists orders.": false, "Qm4Tb7Zx81": false,
	} {
		if got := set.Replace(text); got != text != changes || len(got) != len(text) {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := set.Hide("no orders for " + key); got != "no [redacted] for [redacted]" {
		t.Errorf("the message is %q", got)
	}
}

func TestSecretsOfOneSizeStayApart(t *testing.T) {
	set := secret.NewSet()
	set.Add("A", "open-sesame-one")
	set.Add("B", "open-sesame-two")
	if one, two := set.Replace("open-sesame-one"), set.Replace("open-sesame-two"); one == two || set.Replace("open-sesame-one") != one {
		t.Errorf("the stand-ins are %q and %q", one, two)
	}
}
