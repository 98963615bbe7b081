% Which diet does a dish suit? Sixty generated dishes in four classes, with recursive background rules.
% Two labels are wrong on purpose, as if the cook had overlooked what a sauce is made of: d2 and d33.

predict(diet(+dish,-class)).

typed_language(yes).
type(contains(dish,food)).
type(source(food,source)).
type(cooked(dish,method)).

rmode(3: (contains(+Dish,-Food), source(Food,#[meat,fish,dairy,egg,plant]))).
rmode(1: cooked(+Dish,#[baked,boiled,fried])).

contains(Dish, Food) :- uses(Dish, Food).
contains(Dish, Food) :- uses(Dish, Preparation), made_from(Preparation, Food).

made_from(Preparation, Food) :- recipe(Preparation, Foods), member(Food, Foods).
made_from(Preparation, Food) :- recipe(Preparation, Parts), member(Part, Parts), made_from(Part, Food).

recipe(stock, [chicken, leek]).
recipe(pastry, [flour, butter]).
recipe(mayonnaise, [egg, olive_oil]).
recipe(caesar_dressing, [mayonnaise, anchovy]).
recipe(gravy, [stock, flour]).
recipe(passata, [tomato, olive_oil]).
recipe(mash, [potato, cream]).
recipe(dal, [lentils, onion]).

source(butter, dairy). source(cream, dairy). source(yoghurt, dairy).
source(egg, egg).
source(bacon, meat). source(chicken, meat). source(lamb, meat).
source(anchovy, fish). source(salmon, fish).
source(rice, plant). source(lentils, plant). source(onion, plant). source(tomato, plant).
source(flour, plant). source(leek, plant). source(olive_oil, plant). source(potato, plant).

diet(d1, meat). cooked(d1, boiled).
uses(d1, bacon). uses(d1, olive_oil).
diet(d2, vegetarian). cooked(d2, fried).
uses(d2, caesar_dressing). uses(d2, pastry).
diet(d3, vegetarian). cooked(d3, baked).
uses(d3, onion). uses(d3, mayonnaise).
diet(d4, vegetarian). cooked(d4, boiled).
uses(d4, rice). uses(d4, egg). uses(d4, yoghurt).
diet(d5, pescatarian). cooked(d5, baked).
uses(d5, flour). uses(d5, caesar_dressing). uses(d5, mash).
diet(d6, meat). cooked(d6, baked).
uses(d6, stock). uses(d6, salmon). uses(d6, potato).
diet(d7, meat). cooked(d7, fried).
uses(d7, lamb). uses(d7, passata).
diet(d8, pescatarian). cooked(d8, fried).
uses(d8, passata). uses(d8, caesar_dressing).
diet(d9, pescatarian). cooked(d9, fried).
uses(d9, olive_oil). uses(d9, salmon).
diet(d10, pescatarian). cooked(d10, baked).
uses(d10, caesar_dressing). uses(d10, olive_oil). uses(d10, yoghurt).
diet(d11, vegan). cooked(d11, baked).
uses(d11, passata). uses(d11, potato).
diet(d12, vegetarian). cooked(d12, boiled).
uses(d12, rice). uses(d12, pastry). uses(d12, mayonnaise).
diet(d13, pescatarian). cooked(d13, baked).
uses(d13, caesar_dressing). uses(d13, pastry). uses(d13, yoghurt).
diet(d14, vegan). cooked(d14, baked).
uses(d14, lentils). uses(d14, onion).
diet(d15, vegetarian). cooked(d15, boiled).
uses(d15, potato). uses(d15, tomato). uses(d15, pastry).
diet(d16, vegan). cooked(d16, baked).
uses(d16, dal). uses(d16, tomato).
diet(d17, vegan). cooked(d17, baked).
uses(d17, potato). uses(d17, tomato).
diet(d18, vegetarian). cooked(d18, fried).
uses(d18, butter). uses(d18, tomato). uses(d18, mayonnaise).
diet(d19, meat). cooked(d19, fried).
uses(d19, stock). uses(d19, olive_oil). uses(d19, tomato).
diet(d20, pescatarian). cooked(d20, fried).
uses(d20, caesar_dressing). uses(d20, passata). uses(d20, egg).
diet(d21, vegetarian). cooked(d21, baked).
uses(d21, mayonnaise). uses(d21, lentils).
diet(d22, pescatarian). cooked(d22, boiled).
uses(d22, dal). uses(d22, caesar_dressing). uses(d22, rice).
diet(d23, pescatarian). cooked(d23, baked).
uses(d23, mayonnaise). uses(d23, salmon). uses(d23, rice).
diet(d24, meat). cooked(d24, baked).
uses(d24, pastry). uses(d24, stock).
diet(d25, vegan). cooked(d25, boiled).
uses(d25, flour). uses(d25, passata).
diet(d26, vegetarian). cooked(d26, baked).
uses(d26, egg). uses(d26, dal). uses(d26, butter).
diet(d27, vegetarian). cooked(d27, boiled).
uses(d27, butter). uses(d27, flour). uses(d27, pastry).
diet(d28, pescatarian). cooked(d28, baked).
uses(d28, mayonnaise). uses(d28, passata). uses(d28, salmon).
diet(d29, vegan). cooked(d29, fried).
uses(d29, tomato). uses(d29, leek).
diet(d30, vegetarian). cooked(d30, baked).
uses(d30, egg). uses(d30, cream). uses(d30, mayonnaise).
diet(d31, pescatarian). cooked(d31, baked).
uses(d31, salmon). uses(d31, mayonnaise).
diet(d32, vegan). cooked(d32, baked).
uses(d32, rice). uses(d32, flour).
diet(d33, vegan). cooked(d33, boiled).
uses(d33, lentils). uses(d33, gravy).
diet(d34, meat). cooked(d34, boiled).
uses(d34, salmon). uses(d34, gravy).
diet(d35, vegan). cooked(d35, baked).
uses(d35, passata). uses(d35, lentils).
diet(d36, meat). cooked(d36, boiled).
uses(d36, lamb). uses(d36, flour).
diet(d37, pescatarian). cooked(d37, boiled).
uses(d37, caesar_dressing). uses(d37, salmon).
diet(d38, meat). cooked(d38, fried).
uses(d38, bacon). uses(d38, onion). uses(d38, egg).
diet(d39, meat). cooked(d39, fried).
uses(d39, stock). uses(d39, pastry). uses(d39, flour).
diet(d40, meat). cooked(d40, fried).
uses(d40, gravy). uses(d40, dal).
diet(d41, vegan). cooked(d41, boiled).
uses(d41, passata). uses(d41, flour). uses(d41, tomato).
diet(d42, vegan). cooked(d42, baked).
uses(d42, passata). uses(d42, flour). uses(d42, leek).
diet(d43, vegan). cooked(d43, baked).
uses(d43, tomato). uses(d43, passata).
diet(d44, vegan). cooked(d44, boiled).
uses(d44, onion). uses(d44, leek).
diet(d45, pescatarian). cooked(d45, boiled).
uses(d45, onion). uses(d45, salmon).
diet(d46, vegetarian). cooked(d46, boiled).
uses(d46, pastry). uses(d46, leek).
diet(d47, vegetarian). cooked(d47, boiled).
uses(d47, yoghurt). uses(d47, egg).
diet(d48, pescatarian). cooked(d48, boiled).
uses(d48, anchovy). uses(d48, caesar_dressing).
diet(d49, vegan). cooked(d49, baked).
uses(d49, rice). uses(d49, dal).
diet(d50, vegetarian). cooked(d50, baked).
uses(d50, yoghurt). uses(d50, lentils).
diet(d51, meat). cooked(d51, fried).
uses(d51, yoghurt). uses(d51, flour). uses(d51, bacon).
diet(d52, pescatarian). cooked(d52, fried).
uses(d52, cream). uses(d52, caesar_dressing).
diet(d53, meat). cooked(d53, fried).
uses(d53, chicken). uses(d53, dal).
diet(d54, vegetarian). cooked(d54, boiled).
uses(d54, cream). uses(d54, rice).
diet(d55, vegan). cooked(d55, boiled).
uses(d55, dal). uses(d55, passata). uses(d55, lentils).
diet(d56, meat). cooked(d56, baked).
uses(d56, mayonnaise). uses(d56, salmon). uses(d56, bacon).
diet(d57, vegetarian). cooked(d57, fried).
uses(d57, butter). uses(d57, pastry). uses(d57, cream).
diet(d58, vegetarian). cooked(d58, boiled).
uses(d58, mayonnaise). uses(d58, potato).
diet(d59, vegan). cooked(d59, baked).
uses(d59, rice). uses(d59, potato).
diet(d60, meat). cooked(d60, boiled).
uses(d60, caesar_dressing). uses(d60, mayonnaise). uses(d60, gravy).
