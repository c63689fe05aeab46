"""A small App for agents to work on."""

APP = {
    "index.html": '<script type="module" src="main.js"></script>\n',
    "main.js": 'import { price } from "./shop.js";\nconsole.log(price);\n',
    "shop.js": "export const price = 5;\n",
    "shop.test.js": 'import { price } from "./shop.js";\n',
    "about.js": "export const name = 1;\n",
}
