% 400 generated Bongard drawings (seed 0), 60 of them with a wrong label.
% Concept: a triangle is in a triangle, or there is a triangle and a circle and no circle is in anything.

predict(bongard(+pic,-class)).
heuristic(gainratio).

typed_language(yes).
type(triangle(pic,obj)).
type(square(pic,obj)).
type(circle(pic,obj)).
type(in(pic,obj,obj)).
type(config(pic,obj,conf)).

rmode(5: triangle(+P,+-S)).
rmode(5: square(+P,+-S)).
rmode(5: circle(+P,+-S)).
rmode(5: in(+P,+S1,+-S2)).
rmode(5: config(+P,+S,#[up,down])).

bongard(1,pos).
triangle(1,o1).
config(1,o1,down).
circle(1,o2).
in(1,o1,o2).
square(1,o3).
square(1,o4).
in(1,o3,o4).
square(1,o5).

bongard(2,neg).
circle(2,o1).
triangle(2,o2).
config(2,o2,down).
in(2,o1,o2).
triangle(2,o3).
config(2,o3,down).
circle(2,o4).
in(2,o3,o4).
square(2,o5).
triangle(2,o6).
config(2,o6,up).
in(2,o5,o6).

bongard(3,neg).
circle(3,o1).
triangle(3,o2).
config(3,o2,down).
in(3,o1,o2).
square(3,o3).
circle(3,o4).
in(3,o3,o4).

bongard(4,pos).
square(4,o1).
circle(4,o2).
in(4,o1,o2).
triangle(4,o3).
config(4,o3,up).

bongard(5,neg).
circle(5,o1).
circle(5,o2).
in(5,o1,o2).

bongard(6,pos).
square(6,o1).
triangle(6,o2).
config(6,o2,down).
in(6,o1,o2).

bongard(7,neg).
circle(7,o1).
triangle(7,o2).
config(7,o2,up).
in(7,o1,o2).

bongard(8,neg).
triangle(8,o1).
config(8,o1,up).
square(8,o2).
in(8,o1,o2).
triangle(8,o3).
config(8,o3,down).

bongard(9,neg).
circle(9,o1).
triangle(9,o2).
config(9,o2,down).
in(9,o1,o2).
circle(9,o3).
circle(9,o4).
in(9,o3,o4).
square(9,o5).
triangle(9,o6).
config(9,o6,down).
in(9,o5,o6).

bongard(10,neg).
square(10,o1).
triangle(10,o2).
config(10,o2,up).
in(10,o1,o2).
triangle(10,o3).
config(10,o3,down).
square(10,o4).
in(10,o3,o4).

bongard(11,neg).
circle(11,o1).
triangle(11,o2).
config(11,o2,up).
in(11,o1,o2).

bongard(12,neg).
circle(12,o1).
circle(12,o2).
in(12,o1,o2).

bongard(13,pos).
circle(13,o1).
triangle(13,o2).
config(13,o2,up).
in(13,o1,o2).
circle(13,o3).
square(13,o4).
in(13,o3,o4).
square(13,o5).

bongard(14,neg).
square(14,o1).
circle(14,o2).
in(14,o1,o2).
square(14,o3).
circle(14,o4).
in(14,o3,o4).

bongard(15,pos).
triangle(15,o1).
config(15,o1,up).
circle(15,o2).
in(15,o1,o2).
triangle(15,o3).
config(15,o3,up).
square(15,o4).
in(15,o3,o4).

bongard(16,pos).
square(16,o1).
triangle(16,o2).
config(16,o2,up).
in(16,o1,o2).
circle(16,o3).

bongard(17,pos).
circle(17,o1).
circle(17,o2).
in(17,o1,o2).
triangle(17,o3).
config(17,o3,up).

bongard(18,neg).
square(18,o1).
triangle(18,o2).
config(18,o2,down).
in(18,o1,o2).
triangle(18,o3).
config(18,o3,up).

bongard(19,neg).
circle(19,o1).
triangle(19,o2).
config(19,o2,down).
in(19,o1,o2).
circle(19,o3).

bongard(20,pos).
circle(20,o1).
square(20,o2).
in(20,o1,o2).

bongard(21,neg).
square(21,o1).
triangle(21,o2).
config(21,o2,up).
in(21,o1,o2).
circle(21,o3).
square(21,o4).
in(21,o3,o4).
square(21,o5).
triangle(21,o6).
config(21,o6,up).
in(21,o5,o6).

bongard(22,neg).
triangle(22,o1).
config(22,o1,up).
circle(22,o2).
in(22,o1,o2).
triangle(22,o3).
config(22,o3,down).
square(22,o4).
in(22,o3,o4).
circle(22,o5).
triangle(22,o6).
config(22,o6,up).
in(22,o5,o6).

bongard(23,pos).
triangle(23,o1).
config(23,o1,down).
circle(23,o2).
in(23,o1,o2).

bongard(24,neg).
circle(24,o1).
square(24,o2).
in(24,o1,o2).
triangle(24,o3).
config(24,o3,down).
circle(24,o4).
in(24,o3,o4).

bongard(25,neg).
circle(25,o1).
square(25,o2).
in(25,o1,o2).
circle(25,o3).
square(25,o4).
in(25,o3,o4).
circle(25,o5).

bongard(26,neg).
circle(26,o1).
triangle(26,o2).
config(26,o2,down).
in(26,o1,o2).

bongard(27,neg).
triangle(27,o1).
config(27,o1,up).
square(27,o2).
in(27,o1,o2).

bongard(28,neg).
circle(28,o1).
square(28,o2).
in(28,o1,o2).
circle(28,o3).
square(28,o4).
in(28,o3,o4).

bongard(29,neg).
circle(29,o1).
triangle(29,o2).
config(29,o2,up).
in(29,o1,o2).
circle(29,o3).
square(29,o4).
in(29,o3,o4).
triangle(29,o5).
config(29,o5,up).

bongard(30,neg).
circle(30,o1).
circle(30,o2).
in(30,o1,o2).
triangle(30,o3).
config(30,o3,down).
circle(30,o4).
in(30,o3,o4).
circle(30,o5).

bongard(31,pos).
square(31,o1).
triangle(31,o2).
config(31,o2,down).
in(31,o1,o2).

bongard(32,neg).
circle(32,o1).
square(32,o2).
in(32,o1,o2).
triangle(32,o3).
config(32,o3,down).

bongard(33,neg).
square(33,o1).
triangle(33,o2).
config(33,o2,down).
in(33,o1,o2).
circle(33,o3).
circle(33,o4).
in(33,o3,o4).

bongard(34,neg).
triangle(34,o1).
config(34,o1,down).
circle(34,o2).
in(34,o1,o2).

bongard(35,neg).
triangle(35,o1).
config(35,o1,up).
triangle(35,o2).
config(35,o2,up).
in(35,o1,o2).
triangle(35,o3).
config(35,o3,up).
circle(35,o4).
in(35,o3,o4).
square(35,o5).

bongard(36,pos).
triangle(36,o1).
config(36,o1,down).
square(36,o2).
in(36,o1,o2).
triangle(36,o3).
config(36,o3,down).
square(36,o4).
in(36,o3,o4).

bongard(37,pos).
triangle(37,o1).
config(37,o1,down).
triangle(37,o2).
config(37,o2,up).
in(37,o1,o2).

bongard(38,pos).
triangle(38,o1).
config(38,o1,up).
triangle(38,o2).
config(38,o2,down).
in(38,o1,o2).
square(38,o3).
circle(38,o4).
in(38,o3,o4).

bongard(39,neg).
circle(39,o1).
circle(39,o2).
in(39,o1,o2).

bongard(40,pos).
square(40,o1).
circle(40,o2).
in(40,o1,o2).
triangle(40,o3).
config(40,o3,down).
circle(40,o4).
in(40,o3,o4).
triangle(40,o5).
config(40,o5,up).

bongard(41,neg).
square(41,o1).
square(41,o2).
in(41,o1,o2).
circle(41,o3).

bongard(42,neg).
circle(42,o1).
triangle(42,o2).
config(42,o2,up).
in(42,o1,o2).

bongard(43,neg).
triangle(43,o1).
config(43,o1,down).
square(43,o2).
in(43,o1,o2).
circle(43,o3).
triangle(43,o4).
config(43,o4,down).
in(43,o3,o4).

bongard(44,neg).
circle(44,o1).
triangle(44,o2).
config(44,o2,up).
in(44,o1,o2).

bongard(45,neg).
circle(45,o1).
circle(45,o2).
in(45,o1,o2).
square(45,o3).
square(45,o4).
in(45,o3,o4).

bongard(46,neg).
square(46,o1).
triangle(46,o2).
config(46,o2,up).
in(46,o1,o2).
square(46,o3).
square(46,o4).
in(46,o3,o4).

bongard(47,neg).
square(47,o1).
triangle(47,o2).
config(47,o2,down).
in(47,o1,o2).
triangle(47,o3).
config(47,o3,down).
square(47,o4).
in(47,o3,o4).

bongard(48,neg).
circle(48,o1).
circle(48,o2).
in(48,o1,o2).
circle(48,o3).

bongard(49,pos).
triangle(49,o1).
config(49,o1,up).
circle(49,o2).
in(49,o1,o2).

bongard(50,pos).
square(50,o1).
triangle(50,o2).
config(50,o2,up).
in(50,o1,o2).
circle(50,o3).

bongard(51,neg).
square(51,o1).
square(51,o2).
in(51,o1,o2).
square(51,o3).
triangle(51,o4).
config(51,o4,down).
in(51,o3,o4).
square(51,o5).
circle(51,o6).
in(51,o5,o6).

bongard(52,pos).
triangle(52,o1).
config(52,o1,down).
triangle(52,o2).
config(52,o2,up).
in(52,o1,o2).
circle(52,o3).

bongard(53,pos).
triangle(53,o1).
config(53,o1,down).
square(53,o2).
in(53,o1,o2).
triangle(53,o3).
config(53,o3,up).
triangle(53,o4).
config(53,o4,up).
in(53,o3,o4).
triangle(53,o5).
config(53,o5,down).

bongard(54,neg).
circle(54,o1).
triangle(54,o2).
config(54,o2,up).
in(54,o1,o2).
triangle(54,o3).
config(54,o3,down).
circle(54,o4).
in(54,o3,o4).
circle(54,o5).

bongard(55,pos).
square(55,o1).
square(55,o2).
in(55,o1,o2).
circle(55,o3).
circle(55,o4).
in(55,o3,o4).
triangle(55,o5).
config(55,o5,down).

bongard(56,pos).
triangle(56,o1).
config(56,o1,up).
square(56,o2).
in(56,o1,o2).
square(56,o3).
circle(56,o4).
in(56,o3,o4).

bongard(57,pos).
triangle(57,o1).
config(57,o1,up).
circle(57,o2).
in(57,o1,o2).
triangle(57,o3).
config(57,o3,up).
triangle(57,o4).
config(57,o4,up).
in(57,o3,o4).

bongard(58,neg).
square(58,o1).
square(58,o2).
in(58,o1,o2).
triangle(58,o3).
config(58,o3,down).
square(58,o4).
in(58,o3,o4).

bongard(59,neg).
circle(59,o1).
circle(59,o2).
in(59,o1,o2).
circle(59,o3).
triangle(59,o4).
config(59,o4,up).
in(59,o3,o4).
triangle(59,o5).
config(59,o5,down).
circle(59,o6).
in(59,o5,o6).

bongard(60,neg).
square(60,o1).
square(60,o2).
in(60,o1,o2).
triangle(60,o3).
config(60,o3,up).
circle(60,o4).
in(60,o3,o4).
square(60,o5).
circle(60,o6).
in(60,o5,o6).

bongard(61,neg).
square(61,o1).
triangle(61,o2).
config(61,o2,down).
in(61,o1,o2).
square(61,o3).
square(61,o4).
in(61,o3,o4).
square(61,o5).
triangle(61,o6).
config(61,o6,up).
in(61,o5,o6).

bongard(62,pos).
square(62,o1).
circle(62,o2).
in(62,o1,o2).
triangle(62,o3).
config(62,o3,up).

bongard(63,neg).
triangle(63,o1).
config(63,o1,down).
circle(63,o2).
in(63,o1,o2).
circle(63,o3).
circle(63,o4).
in(63,o3,o4).
square(63,o5).

bongard(64,neg).
circle(64,o1).
square(64,o2).
in(64,o1,o2).
square(64,o3).
triangle(64,o4).
config(64,o4,up).
in(64,o3,o4).
triangle(64,o5).
config(64,o5,up).

bongard(65,neg).
circle(65,o1).
square(65,o2).
in(65,o1,o2).

bongard(66,neg).
triangle(66,o1).
config(66,o1,down).
square(66,o2).
in(66,o1,o2).

bongard(67,neg).
circle(67,o1).
circle(67,o2).
in(67,o1,o2).

bongard(68,neg).
circle(68,o1).
triangle(68,o2).
config(68,o2,down).
in(68,o1,o2).
square(68,o3).
square(68,o4).
in(68,o3,o4).
circle(68,o5).

bongard(69,neg).
square(69,o1).
square(69,o2).
in(69,o1,o2).
triangle(69,o3).
config(69,o3,down).

bongard(70,pos).
triangle(70,o1).
config(70,o1,up).
square(70,o2).
in(70,o1,o2).
triangle(70,o3).
config(70,o3,up).
triangle(70,o4).
config(70,o4,up).
in(70,o3,o4).

bongard(71,neg).
circle(71,o1).
square(71,o2).
in(71,o1,o2).
triangle(71,o3).
config(71,o3,down).
circle(71,o4).
in(71,o3,o4).
triangle(71,o5).
config(71,o5,up).
square(71,o6).
in(71,o5,o6).

bongard(72,neg).
square(72,o1).
triangle(72,o2).
config(72,o2,up).
in(72,o1,o2).

bongard(73,neg).
circle(73,o1).
square(73,o2).
in(73,o1,o2).
square(73,o3).
square(73,o4).
in(73,o3,o4).
triangle(73,o5).
config(73,o5,down).

bongard(74,neg).
square(74,o1).
circle(74,o2).
in(74,o1,o2).

bongard(75,neg).
square(75,o1).
triangle(75,o2).
config(75,o2,up).
in(75,o1,o2).

bongard(76,pos).
triangle(76,o1).
config(76,o1,up).
triangle(76,o2).
config(76,o2,up).
in(76,o1,o2).
circle(76,o3).

bongard(77,neg).
square(77,o1).
square(77,o2).
in(77,o1,o2).

bongard(78,neg).
triangle(78,o1).
config(78,o1,up).
square(78,o2).
in(78,o1,o2).

bongard(79,neg).
square(79,o1).
circle(79,o2).
in(79,o1,o2).

bongard(80,pos).
triangle(80,o1).
config(80,o1,up).
square(80,o2).
in(80,o1,o2).
square(80,o3).
square(80,o4).
in(80,o3,o4).

bongard(81,neg).
triangle(81,o1).
config(81,o1,up).
triangle(81,o2).
config(81,o2,down).
in(81,o1,o2).
square(81,o3).
triangle(81,o4).
config(81,o4,up).
in(81,o3,o4).

bongard(82,pos).
circle(82,o1).
triangle(82,o2).
config(82,o2,up).
in(82,o1,o2).
square(82,o3).

bongard(83,neg).
circle(83,o1).
triangle(83,o2).
config(83,o2,up).
in(83,o1,o2).
square(83,o3).
triangle(83,o4).
config(83,o4,up).
in(83,o3,o4).

bongard(84,neg).
square(84,o1).
circle(84,o2).
in(84,o1,o2).
circle(84,o3).

bongard(85,pos).
square(85,o1).
circle(85,o2).
in(85,o1,o2).
triangle(85,o3).
config(85,o3,up).

bongard(86,neg).
circle(86,o1).
circle(86,o2).
in(86,o1,o2).
square(86,o3).
square(86,o4).
in(86,o3,o4).
square(86,o5).

bongard(87,pos).
triangle(87,o1).
config(87,o1,down).
square(87,o2).
in(87,o1,o2).
triangle(87,o3).
config(87,o3,up).
triangle(87,o4).
config(87,o4,down).
in(87,o3,o4).

bongard(88,neg).
circle(88,o1).
square(88,o2).
in(88,o1,o2).

bongard(89,neg).
square(89,o1).
square(89,o2).
in(89,o1,o2).
triangle(89,o3).
config(89,o3,down).
square(89,o4).
in(89,o3,o4).
square(89,o5).

bongard(90,neg).
square(90,o1).
triangle(90,o2).
config(90,o2,down).
in(90,o1,o2).
circle(90,o3).
square(90,o4).
in(90,o3,o4).
triangle(90,o5).
config(90,o5,up).

bongard(91,pos).
circle(91,o1).
square(91,o2).
in(91,o1,o2).
square(91,o3).
circle(91,o4).
in(91,o3,o4).

bongard(92,pos).
circle(92,o1).
square(92,o2).
in(92,o1,o2).
circle(92,o3).
square(92,o4).
in(92,o3,o4).
circle(92,o5).

bongard(93,neg).
square(93,o1).
circle(93,o2).
in(93,o1,o2).

bongard(94,pos).
square(94,o1).
square(94,o2).
in(94,o1,o2).

bongard(95,neg).
square(95,o1).
triangle(95,o2).
config(95,o2,down).
in(95,o1,o2).
square(95,o3).
circle(95,o4).
in(95,o3,o4).
circle(95,o5).
triangle(95,o6).
config(95,o6,up).
in(95,o5,o6).

bongard(96,neg).
square(96,o1).
circle(96,o2).
in(96,o1,o2).

bongard(97,neg).
circle(97,o1).
triangle(97,o2).
config(97,o2,up).
in(97,o1,o2).
square(97,o3).
square(97,o4).
in(97,o3,o4).

bongard(98,neg).
circle(98,o1).
circle(98,o2).
in(98,o1,o2).
circle(98,o3).
triangle(98,o4).
config(98,o4,down).
in(98,o3,o4).

bongard(99,neg).
circle(99,o1).
square(99,o2).
in(99,o1,o2).
square(99,o3).
square(99,o4).
in(99,o3,o4).
triangle(99,o5).
config(99,o5,up).
circle(99,o6).
in(99,o5,o6).

bongard(100,neg).
square(100,o1).
circle(100,o2).
in(100,o1,o2).

bongard(101,neg).
circle(101,o1).
circle(101,o2).
in(101,o1,o2).
square(101,o3).
circle(101,o4).
in(101,o3,o4).
circle(101,o5).

bongard(102,neg).
square(102,o1).
square(102,o2).
in(102,o1,o2).
square(102,o3).
circle(102,o4).
in(102,o3,o4).
square(102,o5).

bongard(103,neg).
circle(103,o1).
square(103,o2).
in(103,o1,o2).
circle(103,o3).
triangle(103,o4).
config(103,o4,up).
in(103,o3,o4).

bongard(104,neg).
square(104,o1).
triangle(104,o2).
config(104,o2,up).
in(104,o1,o2).
circle(104,o3).
circle(104,o4).
in(104,o3,o4).

bongard(105,pos).
square(105,o1).
triangle(105,o2).
config(105,o2,up).
in(105,o1,o2).
square(105,o3).
circle(105,o4).
in(105,o3,o4).
circle(105,o5).

bongard(106,neg).
circle(106,o1).
square(106,o2).
in(106,o1,o2).
triangle(106,o3).
config(106,o3,down).

bongard(107,neg).
square(107,o1).
triangle(107,o2).
config(107,o2,down).
in(107,o1,o2).
circle(107,o3).
circle(107,o4).
in(107,o3,o4).
triangle(107,o5).
config(107,o5,down).

bongard(108,pos).
triangle(108,o1).
config(108,o1,up).
triangle(108,o2).
config(108,o2,down).
in(108,o1,o2).
square(108,o3).

bongard(109,pos).
square(109,o1).
circle(109,o2).
in(109,o1,o2).
triangle(109,o3).
config(109,o3,down).
triangle(109,o4).
config(109,o4,up).
in(109,o3,o4).
triangle(109,o5).
config(109,o5,up).

bongard(110,neg).
square(110,o1).
triangle(110,o2).
config(110,o2,up).
in(110,o1,o2).

bongard(111,neg).
circle(111,o1).
triangle(111,o2).
config(111,o2,down).
in(111,o1,o2).
square(111,o3).

bongard(112,neg).
circle(112,o1).
circle(112,o2).
in(112,o1,o2).
circle(112,o3).
square(112,o4).
in(112,o3,o4).
square(112,o5).

bongard(113,neg).
square(113,o1).
square(113,o2).
in(113,o1,o2).
triangle(113,o3).
config(113,o3,up).
triangle(113,o4).
config(113,o4,down).
in(113,o3,o4).
square(113,o5).

bongard(114,pos).
triangle(114,o1).
config(114,o1,down).
circle(114,o2).
in(114,o1,o2).

bongard(115,neg).
circle(115,o1).
triangle(115,o2).
config(115,o2,down).
in(115,o1,o2).
square(115,o3).

bongard(116,neg).
circle(116,o1).
triangle(116,o2).
config(116,o2,down).
in(116,o1,o2).
circle(116,o3).
square(116,o4).
in(116,o3,o4).
square(116,o5).
triangle(116,o6).
config(116,o6,up).
in(116,o5,o6).

bongard(117,neg).
triangle(117,o1).
config(117,o1,up).
circle(117,o2).
in(117,o1,o2).
triangle(117,o3).
config(117,o3,up).

bongard(118,pos).
square(118,o1).
circle(118,o2).
in(118,o1,o2).
square(118,o3).
square(118,o4).
in(118,o3,o4).

bongard(119,neg).
triangle(119,o1).
config(119,o1,down).
circle(119,o2).
in(119,o1,o2).
triangle(119,o3).
config(119,o3,down).
square(119,o4).
in(119,o3,o4).

bongard(120,neg).
square(120,o1).
square(120,o2).
in(120,o1,o2).
square(120,o3).
triangle(120,o4).
config(120,o4,up).
in(120,o3,o4).
triangle(120,o5).
config(120,o5,up).

bongard(121,pos).
triangle(121,o1).
config(121,o1,down).
circle(121,o2).
in(121,o1,o2).
square(121,o3).

bongard(122,pos).
triangle(122,o1).
config(122,o1,up).
triangle(122,o2).
config(122,o2,down).
in(122,o1,o2).
triangle(122,o3).
config(122,o3,down).
square(122,o4).
in(122,o3,o4).
square(122,o5).
triangle(122,o6).
config(122,o6,down).
in(122,o5,o6).

bongard(123,neg).
circle(123,o1).
square(123,o2).
in(123,o1,o2).
circle(123,o3).
circle(123,o4).
in(123,o3,o4).
circle(123,o5).
circle(123,o6).
in(123,o5,o6).

bongard(124,pos).
triangle(124,o1).
config(124,o1,up).
triangle(124,o2).
config(124,o2,up).
in(124,o1,o2).
circle(124,o3).
square(124,o4).
in(124,o3,o4).

bongard(125,neg).
square(125,o1).
circle(125,o2).
in(125,o1,o2).
circle(125,o3).

bongard(126,pos).
triangle(126,o1).
config(126,o1,up).
square(126,o2).
in(126,o1,o2).
triangle(126,o3).
config(126,o3,down).
triangle(126,o4).
config(126,o4,down).
in(126,o3,o4).
circle(126,o5).
triangle(126,o6).
config(126,o6,up).
in(126,o5,o6).

bongard(127,neg).
circle(127,o1).
square(127,o2).
in(127,o1,o2).
square(127,o3).
circle(127,o4).
in(127,o3,o4).
square(127,o5).
circle(127,o6).
in(127,o5,o6).

bongard(128,neg).
triangle(128,o1).
config(128,o1,down).
square(128,o2).
in(128,o1,o2).
triangle(128,o3).
config(128,o3,down).

bongard(129,neg).
circle(129,o1).
triangle(129,o2).
config(129,o2,up).
in(129,o1,o2).
square(129,o3).

bongard(130,pos).
triangle(130,o1).
config(130,o1,up).
triangle(130,o2).
config(130,o2,down).
in(130,o1,o2).
circle(130,o3).
circle(130,o4).
in(130,o3,o4).
circle(130,o5).
square(130,o6).
in(130,o5,o6).

bongard(131,neg).
circle(131,o1).
circle(131,o2).
in(131,o1,o2).

bongard(132,pos).
square(132,o1).
square(132,o2).
in(132,o1,o2).
triangle(132,o3).
config(132,o3,up).
circle(132,o4).
in(132,o3,o4).

bongard(133,neg).
circle(133,o1).
square(133,o2).
in(133,o1,o2).
square(133,o3).
triangle(133,o4).
config(133,o4,down).
in(133,o3,o4).
square(133,o5).

bongard(134,pos).
triangle(134,o1).
config(134,o1,up).
triangle(134,o2).
config(134,o2,down).
in(134,o1,o2).
square(134,o3).
square(134,o4).
in(134,o3,o4).

bongard(135,neg).
square(135,o1).
circle(135,o2).
in(135,o1,o2).
square(135,o3).

bongard(136,neg).
circle(136,o1).
circle(136,o2).
in(136,o1,o2).

bongard(137,pos).
square(137,o1).
triangle(137,o2).
config(137,o2,down).
in(137,o1,o2).

bongard(138,pos).
triangle(138,o1).
config(138,o1,up).
triangle(138,o2).
config(138,o2,up).
in(138,o1,o2).

bongard(139,pos).
triangle(139,o1).
config(139,o1,down).
circle(139,o2).
in(139,o1,o2).
triangle(139,o3).
config(139,o3,up).
square(139,o4).
in(139,o3,o4).

bongard(140,neg).
square(140,o1).
square(140,o2).
in(140,o1,o2).
circle(140,o3).
square(140,o4).
in(140,o3,o4).
square(140,o5).

bongard(141,neg).
square(141,o1).
circle(141,o2).
in(141,o1,o2).

bongard(142,neg).
triangle(142,o1).
config(142,o1,up).
square(142,o2).
in(142,o1,o2).
triangle(142,o3).
config(142,o3,up).
circle(142,o4).
in(142,o3,o4).
circle(142,o5).
circle(142,o6).
in(142,o5,o6).

bongard(143,pos).
triangle(143,o1).
config(143,o1,down).
triangle(143,o2).
config(143,o2,up).
in(143,o1,o2).
triangle(143,o3).
config(143,o3,up).
circle(143,o4).
in(143,o3,o4).
circle(143,o5).
triangle(143,o6).
config(143,o6,down).
in(143,o5,o6).

bongard(144,neg).
circle(144,o1).
circle(144,o2).
in(144,o1,o2).
circle(144,o3).
triangle(144,o4).
config(144,o4,up).
in(144,o3,o4).
square(144,o5).
circle(144,o6).
in(144,o5,o6).

bongard(145,pos).
circle(145,o1).
triangle(145,o2).
config(145,o2,down).
in(145,o1,o2).
square(145,o3).
square(145,o4).
in(145,o3,o4).
square(145,o5).

bongard(146,neg).
triangle(146,o1).
config(146,o1,down).
square(146,o2).
in(146,o1,o2).
square(146,o3).

bongard(147,neg).
square(147,o1).
circle(147,o2).
in(147,o1,o2).
circle(147,o3).
square(147,o4).
in(147,o3,o4).
circle(147,o5).

bongard(148,neg).
circle(148,o1).
triangle(148,o2).
config(148,o2,down).
in(148,o1,o2).
circle(148,o3).
triangle(148,o4).
config(148,o4,down).
in(148,o3,o4).
square(148,o5).
triangle(148,o6).
config(148,o6,up).
in(148,o5,o6).

bongard(149,pos).
square(149,o1).
circle(149,o2).
in(149,o1,o2).
circle(149,o3).
triangle(149,o4).
config(149,o4,down).
in(149,o3,o4).

bongard(150,pos).
triangle(150,o1).
config(150,o1,up).
circle(150,o2).
in(150,o1,o2).
triangle(150,o3).
config(150,o3,down).
triangle(150,o4).
config(150,o4,up).
in(150,o3,o4).
circle(150,o5).

bongard(151,pos).
circle(151,o1).
triangle(151,o2).
config(151,o2,down).
in(151,o1,o2).

bongard(152,neg).
circle(152,o1).
square(152,o2).
in(152,o1,o2).
square(152,o3).
square(152,o4).
in(152,o3,o4).

bongard(153,pos).
triangle(153,o1).
config(153,o1,up).
triangle(153,o2).
config(153,o2,up).
in(153,o1,o2).
triangle(153,o3).
config(153,o3,down).
triangle(153,o4).
config(153,o4,down).
in(153,o3,o4).
circle(153,o5).
circle(153,o6).
in(153,o5,o6).

bongard(154,neg).
circle(154,o1).
square(154,o2).
in(154,o1,o2).
triangle(154,o3).
config(154,o3,up).

bongard(155,pos).
circle(155,o1).
triangle(155,o2).
config(155,o2,down).
in(155,o1,o2).

bongard(156,neg).
square(156,o1).
square(156,o2).
in(156,o1,o2).
square(156,o3).
circle(156,o4).
in(156,o3,o4).
square(156,o5).

bongard(157,neg).
square(157,o1).
triangle(157,o2).
config(157,o2,down).
in(157,o1,o2).
triangle(157,o3).
config(157,o3,up).
circle(157,o4).
in(157,o3,o4).
square(157,o5).
square(157,o6).
in(157,o5,o6).

bongard(158,neg).
circle(158,o1).
circle(158,o2).
in(158,o1,o2).

bongard(159,pos).
square(159,o1).
circle(159,o2).
in(159,o1,o2).
circle(159,o3).

bongard(160,pos).
circle(160,o1).
circle(160,o2).
in(160,o1,o2).
triangle(160,o3).
config(160,o3,up).

bongard(161,neg).
square(161,o1).
triangle(161,o2).
config(161,o2,down).
in(161,o1,o2).
circle(161,o3).
square(161,o4).
in(161,o3,o4).
circle(161,o5).
circle(161,o6).
in(161,o5,o6).

bongard(162,pos).
triangle(162,o1).
config(162,o1,up).
square(162,o2).
in(162,o1,o2).
square(162,o3).
circle(162,o4).
in(162,o3,o4).
square(162,o5).

bongard(163,pos).
square(163,o1).
circle(163,o2).
in(163,o1,o2).
triangle(163,o3).
config(163,o3,down).
triangle(163,o4).
config(163,o4,down).
in(163,o3,o4).

bongard(164,neg).
triangle(164,o1).
config(164,o1,down).
square(164,o2).
in(164,o1,o2).

bongard(165,neg).
circle(165,o1).
triangle(165,o2).
config(165,o2,down).
in(165,o1,o2).
circle(165,o3).
triangle(165,o4).
config(165,o4,down).
in(165,o3,o4).
triangle(165,o5).
config(165,o5,down).

bongard(166,pos).
triangle(166,o1).
config(166,o1,up).
circle(166,o2).
in(166,o1,o2).
square(166,o3).
triangle(166,o4).
config(166,o4,up).
in(166,o3,o4).
circle(166,o5).

bongard(167,pos).
triangle(167,o1).
config(167,o1,down).
triangle(167,o2).
config(167,o2,down).
in(167,o1,o2).

bongard(168,neg).
circle(168,o1).
square(168,o2).
in(168,o1,o2).
circle(168,o3).
triangle(168,o4).
config(168,o4,up).
in(168,o3,o4).
square(168,o5).

bongard(169,pos).
triangle(169,o1).
config(169,o1,up).
triangle(169,o2).
config(169,o2,down).
in(169,o1,o2).
circle(169,o3).
circle(169,o4).
in(169,o3,o4).
circle(169,o5).
circle(169,o6).
in(169,o5,o6).

bongard(170,neg).
square(170,o1).
circle(170,o2).
in(170,o1,o2).
triangle(170,o3).
config(170,o3,up).
square(170,o4).
in(170,o3,o4).
square(170,o5).

bongard(171,pos).
square(171,o1).
circle(171,o2).
in(171,o1,o2).
triangle(171,o3).
config(171,o3,down).
circle(171,o4).
in(171,o3,o4).

bongard(172,neg).
circle(172,o1).
circle(172,o2).
in(172,o1,o2).
circle(172,o3).

bongard(173,neg).
square(173,o1).
triangle(173,o2).
config(173,o2,up).
in(173,o1,o2).
circle(173,o3).
triangle(173,o4).
config(173,o4,down).
in(173,o3,o4).
circle(173,o5).
square(173,o6).
in(173,o5,o6).

bongard(174,pos).
circle(174,o1).
triangle(174,o2).
config(174,o2,up).
in(174,o1,o2).
triangle(174,o3).
config(174,o3,up).

bongard(175,neg).
circle(175,o1).
square(175,o2).
in(175,o1,o2).

bongard(176,neg).
square(176,o1).
square(176,o2).
in(176,o1,o2).
circle(176,o3).
triangle(176,o4).
config(176,o4,up).
in(176,o3,o4).
triangle(176,o5).
config(176,o5,up).
circle(176,o6).
in(176,o5,o6).

bongard(177,pos).
square(177,o1).
circle(177,o2).
in(177,o1,o2).
triangle(177,o3).
config(177,o3,down).

bongard(178,neg).
square(178,o1).
triangle(178,o2).
config(178,o2,up).
in(178,o1,o2).

bongard(179,neg).
square(179,o1).
triangle(179,o2).
config(179,o2,down).
in(179,o1,o2).
circle(179,o3).
circle(179,o4).
in(179,o3,o4).

bongard(180,neg).
circle(180,o1).
square(180,o2).
in(180,o1,o2).
triangle(180,o3).
config(180,o3,up).
square(180,o4).
in(180,o3,o4).

bongard(181,neg).
square(181,o1).
triangle(181,o2).
config(181,o2,down).
in(181,o1,o2).
triangle(181,o3).
config(181,o3,up).
square(181,o4).
in(181,o3,o4).

bongard(182,neg).
square(182,o1).
circle(182,o2).
in(182,o1,o2).

bongard(183,neg).
square(183,o1).
circle(183,o2).
in(183,o1,o2).

bongard(184,pos).
triangle(184,o1).
config(184,o1,up).
circle(184,o2).
in(184,o1,o2).
square(184,o3).
triangle(184,o4).
config(184,o4,up).
in(184,o3,o4).
square(184,o5).

bongard(185,neg).
square(185,o1).
triangle(185,o2).
config(185,o2,up).
in(185,o1,o2).
triangle(185,o3).
config(185,o3,up).
square(185,o4).
in(185,o3,o4).

bongard(186,pos).
circle(186,o1).
circle(186,o2).
in(186,o1,o2).
triangle(186,o3).
config(186,o3,up).
triangle(186,o4).
config(186,o4,up).
in(186,o3,o4).

bongard(187,pos).
triangle(187,o1).
config(187,o1,down).
circle(187,o2).
in(187,o1,o2).
triangle(187,o3).
config(187,o3,up).
triangle(187,o4).
config(187,o4,down).
in(187,o3,o4).
triangle(187,o5).
config(187,o5,up).
square(187,o6).
in(187,o5,o6).

bongard(188,neg).
square(188,o1).
square(188,o2).
in(188,o1,o2).
circle(188,o3).

bongard(189,neg).
circle(189,o1).
triangle(189,o2).
config(189,o2,up).
in(189,o1,o2).
circle(189,o3).

bongard(190,pos).
triangle(190,o1).
config(190,o1,up).
triangle(190,o2).
config(190,o2,down).
in(190,o1,o2).
triangle(190,o3).
config(190,o3,up).
triangle(190,o4).
config(190,o4,up).
in(190,o3,o4).
circle(190,o5).

bongard(191,neg).
square(191,o1).
square(191,o2).
in(191,o1,o2).
circle(191,o3).
triangle(191,o4).
config(191,o4,up).
in(191,o3,o4).
circle(191,o5).

bongard(192,neg).
triangle(192,o1).
config(192,o1,up).
square(192,o2).
in(192,o1,o2).
triangle(192,o3).
config(192,o3,down).

bongard(193,neg).
square(193,o1).
square(193,o2).
in(193,o1,o2).
square(193,o3).
triangle(193,o4).
config(193,o4,down).
in(193,o3,o4).
circle(193,o5).

bongard(194,neg).
square(194,o1).
circle(194,o2).
in(194,o1,o2).

bongard(195,pos).
circle(195,o1).
circle(195,o2).
in(195,o1,o2).
triangle(195,o3).
config(195,o3,down).
triangle(195,o4).
config(195,o4,down).
in(195,o3,o4).

bongard(196,neg).
circle(196,o1).
triangle(196,o2).
config(196,o2,up).
in(196,o1,o2).
triangle(196,o3).
config(196,o3,down).
circle(196,o4).
in(196,o3,o4).
square(196,o5).

bongard(197,neg).
circle(197,o1).
square(197,o2).
in(197,o1,o2).

bongard(198,neg).
square(198,o1).
square(198,o2).
in(198,o1,o2).
triangle(198,o3).
config(198,o3,down).

bongard(199,neg).
square(199,o1).
square(199,o2).
in(199,o1,o2).
circle(199,o3).
square(199,o4).
in(199,o3,o4).
circle(199,o5).
circle(199,o6).
in(199,o5,o6).

bongard(200,neg).
square(200,o1).
triangle(200,o2).
config(200,o2,down).
in(200,o1,o2).

bongard(201,pos).
circle(201,o1).
triangle(201,o2).
config(201,o2,down).
in(201,o1,o2).
triangle(201,o3).
config(201,o3,down).
square(201,o4).
in(201,o3,o4).

bongard(202,neg).
square(202,o1).
triangle(202,o2).
config(202,o2,up).
in(202,o1,o2).
circle(202,o3).
square(202,o4).
in(202,o3,o4).
triangle(202,o5).
config(202,o5,down).

bongard(203,pos).
square(203,o1).
triangle(203,o2).
config(203,o2,up).
in(203,o1,o2).
circle(203,o3).
circle(203,o4).
in(203,o3,o4).
triangle(203,o5).
config(203,o5,up).
triangle(203,o6).
config(203,o6,up).
in(203,o5,o6).

bongard(204,pos).
circle(204,o1).
triangle(204,o2).
config(204,o2,down).
in(204,o1,o2).
circle(204,o3).

bongard(205,neg).
circle(205,o1).
triangle(205,o2).
config(205,o2,down).
in(205,o1,o2).
triangle(205,o3).
config(205,o3,down).
circle(205,o4).
in(205,o3,o4).

bongard(206,neg).
circle(206,o1).
circle(206,o2).
in(206,o1,o2).
square(206,o3).
circle(206,o4).
in(206,o3,o4).
triangle(206,o5).
config(206,o5,down).
square(206,o6).
in(206,o5,o6).

bongard(207,neg).
circle(207,o1).
square(207,o2).
in(207,o1,o2).
square(207,o3).
triangle(207,o4).
config(207,o4,up).
in(207,o3,o4).
triangle(207,o5).
config(207,o5,up).

bongard(208,neg).
square(208,o1).
circle(208,o2).
in(208,o1,o2).
square(208,o3).

bongard(209,neg).
triangle(209,o1).
config(209,o1,up).
square(209,o2).
in(209,o1,o2).

bongard(210,neg).
triangle(210,o1).
config(210,o1,down).
square(210,o2).
in(210,o1,o2).
circle(210,o3).
square(210,o4).
in(210,o3,o4).
triangle(210,o5).
config(210,o5,up).

bongard(211,neg).
triangle(211,o1).
config(211,o1,up).
circle(211,o2).
in(211,o1,o2).
circle(211,o3).
circle(211,o4).
in(211,o3,o4).
square(211,o5).
circle(211,o6).
in(211,o5,o6).

bongard(212,pos).
triangle(212,o1).
config(212,o1,up).
square(212,o2).
in(212,o1,o2).
square(212,o3).
circle(212,o4).
in(212,o3,o4).
square(212,o5).

bongard(213,neg).
square(213,o1).
triangle(213,o2).
config(213,o2,down).
in(213,o1,o2).

bongard(214,neg).
circle(214,o1).
triangle(214,o2).
config(214,o2,down).
in(214,o1,o2).

bongard(215,pos).
circle(215,o1).
circle(215,o2).
in(215,o1,o2).
square(215,o3).
square(215,o4).
in(215,o3,o4).
triangle(215,o5).
config(215,o5,down).
triangle(215,o6).
config(215,o6,down).
in(215,o5,o6).

bongard(216,neg).
square(216,o1).
triangle(216,o2).
config(216,o2,up).
in(216,o1,o2).
square(216,o3).
circle(216,o4).
in(216,o3,o4).
circle(216,o5).
triangle(216,o6).
config(216,o6,down).
in(216,o5,o6).

bongard(217,pos).
triangle(217,o1).
config(217,o1,down).
triangle(217,o2).
config(217,o2,down).
in(217,o1,o2).
triangle(217,o3).
config(217,o3,up).
circle(217,o4).
in(217,o3,o4).
circle(217,o5).

bongard(218,neg).
triangle(218,o1).
config(218,o1,up).
square(218,o2).
in(218,o1,o2).
circle(218,o3).
circle(218,o4).
in(218,o3,o4).
square(218,o5).
circle(218,o6).
in(218,o5,o6).

bongard(219,pos).
triangle(219,o1).
config(219,o1,up).
triangle(219,o2).
config(219,o2,up).
in(219,o1,o2).
square(219,o3).
square(219,o4).
in(219,o3,o4).

bongard(220,neg).
square(220,o1).
square(220,o2).
in(220,o1,o2).
triangle(220,o3).
config(220,o3,up).

bongard(221,neg).
triangle(221,o1).
config(221,o1,down).
square(221,o2).
in(221,o1,o2).
triangle(221,o3).
config(221,o3,down).
triangle(221,o4).
config(221,o4,down).
in(221,o3,o4).

bongard(222,pos).
square(222,o1).
circle(222,o2).
in(222,o1,o2).
triangle(222,o3).
config(222,o3,down).
square(222,o4).
in(222,o3,o4).

bongard(223,pos).
triangle(223,o1).
config(223,o1,down).
circle(223,o2).
in(223,o1,o2).
square(223,o3).
square(223,o4).
in(223,o3,o4).
square(223,o5).
circle(223,o6).
in(223,o5,o6).

bongard(224,pos).
square(224,o1).
square(224,o2).
in(224,o1,o2).
square(224,o3).
triangle(224,o4).
config(224,o4,down).
in(224,o3,o4).

bongard(225,neg).
square(225,o1).
square(225,o2).
in(225,o1,o2).
triangle(225,o3).
config(225,o3,down).

bongard(226,pos).
circle(226,o1).
square(226,o2).
in(226,o1,o2).
circle(226,o3).
square(226,o4).
in(226,o3,o4).
square(226,o5).

bongard(227,neg).
circle(227,o1).
circle(227,o2).
in(227,o1,o2).
triangle(227,o3).
config(227,o3,down).

bongard(228,pos).
triangle(228,o1).
config(228,o1,down).
triangle(228,o2).
config(228,o2,up).
in(228,o1,o2).
triangle(228,o3).
config(228,o3,down).
triangle(228,o4).
config(228,o4,down).
in(228,o3,o4).

bongard(229,pos).
triangle(229,o1).
config(229,o1,down).
triangle(229,o2).
config(229,o2,up).
in(229,o1,o2).
triangle(229,o3).
config(229,o3,down).

bongard(230,pos).
triangle(230,o1).
config(230,o1,up).
circle(230,o2).
in(230,o1,o2).
triangle(230,o3).
config(230,o3,down).
triangle(230,o4).
config(230,o4,up).
in(230,o3,o4).
triangle(230,o5).
config(230,o5,up).
triangle(230,o6).
config(230,o6,up).
in(230,o5,o6).

bongard(231,pos).
square(231,o1).
triangle(231,o2).
config(231,o2,down).
in(231,o1,o2).
square(231,o3).
triangle(231,o4).
config(231,o4,down).
in(231,o3,o4).
circle(231,o5).

bongard(232,neg).
square(232,o1).
circle(232,o2).
in(232,o1,o2).
circle(232,o3).
triangle(232,o4).
config(232,o4,up).
in(232,o3,o4).

bongard(233,pos).
circle(233,o1).
triangle(233,o2).
config(233,o2,down).
in(233,o1,o2).
circle(233,o3).
triangle(233,o4).
config(233,o4,up).
in(233,o3,o4).

bongard(234,neg).
circle(234,o1).
circle(234,o2).
in(234,o1,o2).
triangle(234,o3).
config(234,o3,down).
circle(234,o4).
in(234,o3,o4).
circle(234,o5).

bongard(235,neg).
triangle(235,o1).
config(235,o1,down).
square(235,o2).
in(235,o1,o2).

bongard(236,neg).
circle(236,o1).
square(236,o2).
in(236,o1,o2).
square(236,o3).

bongard(237,neg).
triangle(237,o1).
config(237,o1,down).
triangle(237,o2).
config(237,o2,down).
in(237,o1,o2).
square(237,o3).
square(237,o4).
in(237,o3,o4).

bongard(238,neg).
square(238,o1).
circle(238,o2).
in(238,o1,o2).
circle(238,o3).
square(238,o4).
in(238,o3,o4).
triangle(238,o5).
config(238,o5,down).

bongard(239,neg).
square(239,o1).
square(239,o2).
in(239,o1,o2).
triangle(239,o3).
config(239,o3,down).

bongard(240,neg).
circle(240,o1).
square(240,o2).
in(240,o1,o2).
circle(240,o3).
circle(240,o4).
in(240,o3,o4).

bongard(241,neg).
square(241,o1).
circle(241,o2).
in(241,o1,o2).

bongard(242,pos).
triangle(242,o1).
config(242,o1,down).
triangle(242,o2).
config(242,o2,down).
in(242,o1,o2).

bongard(243,neg).
square(243,o1).
square(243,o2).
in(243,o1,o2).
square(243,o3).
square(243,o4).
in(243,o3,o4).
triangle(243,o5).
config(243,o5,down).
triangle(243,o6).
config(243,o6,down).
in(243,o5,o6).

bongard(244,neg).
circle(244,o1).
square(244,o2).
in(244,o1,o2).
circle(244,o3).
circle(244,o4).
in(244,o3,o4).
triangle(244,o5).
config(244,o5,down).
circle(244,o6).
in(244,o5,o6).

bongard(245,neg).
circle(245,o1).
square(245,o2).
in(245,o1,o2).
triangle(245,o3).
config(245,o3,down).
circle(245,o4).
in(245,o3,o4).
circle(245,o5).
circle(245,o6).
in(245,o5,o6).

bongard(246,neg).
triangle(246,o1).
config(246,o1,up).
triangle(246,o2).
config(246,o2,up).
in(246,o1,o2).
circle(246,o3).

bongard(247,neg).
circle(247,o1).
circle(247,o2).
in(247,o1,o2).
circle(247,o3).
square(247,o4).
in(247,o3,o4).
circle(247,o5).
square(247,o6).
in(247,o5,o6).

bongard(248,neg).
triangle(248,o1).
config(248,o1,down).
circle(248,o2).
in(248,o1,o2).
circle(248,o3).
square(248,o4).
in(248,o3,o4).
square(248,o5).

bongard(249,pos).
triangle(249,o1).
config(249,o1,up).
triangle(249,o2).
config(249,o2,up).
in(249,o1,o2).
square(249,o3).
square(249,o4).
in(249,o3,o4).

bongard(250,pos).
square(250,o1).
circle(250,o2).
in(250,o1,o2).
triangle(250,o3).
config(250,o3,down).
triangle(250,o4).
config(250,o4,up).
in(250,o3,o4).
circle(250,o5).
circle(250,o6).
in(250,o5,o6).

bongard(251,neg).
circle(251,o1).
triangle(251,o2).
config(251,o2,up).
in(251,o1,o2).
square(251,o3).
square(251,o4).
in(251,o3,o4).
triangle(251,o5).
config(251,o5,down).

bongard(252,neg).
square(252,o1).
circle(252,o2).
in(252,o1,o2).

bongard(253,pos).
triangle(253,o1).
config(253,o1,up).
triangle(253,o2).
config(253,o2,up).
in(253,o1,o2).
triangle(253,o3).
config(253,o3,down).
square(253,o4).
in(253,o3,o4).

bongard(254,neg).
square(254,o1).
triangle(254,o2).
config(254,o2,down).
in(254,o1,o2).

bongard(255,neg).
triangle(255,o1).
config(255,o1,down).
triangle(255,o2).
config(255,o2,up).
in(255,o1,o2).
square(255,o3).
circle(255,o4).
in(255,o3,o4).
triangle(255,o5).
config(255,o5,down).

bongard(256,pos).
square(256,o1).
circle(256,o2).
in(256,o1,o2).
triangle(256,o3).
config(256,o3,down).
circle(256,o4).
in(256,o3,o4).
triangle(256,o5).
config(256,o5,up).

bongard(257,pos).
triangle(257,o1).
config(257,o1,up).
circle(257,o2).
in(257,o1,o2).

bongard(258,pos).
square(258,o1).
triangle(258,o2).
config(258,o2,down).
in(258,o1,o2).
square(258,o3).
circle(258,o4).
in(258,o3,o4).

bongard(259,pos).
square(259,o1).
circle(259,o2).
in(259,o1,o2).
triangle(259,o3).
config(259,o3,down).

bongard(260,neg).
square(260,o1).
triangle(260,o2).
config(260,o2,down).
in(260,o1,o2).

bongard(261,pos).
triangle(261,o1).
config(261,o1,down).
circle(261,o2).
in(261,o1,o2).

bongard(262,neg).
circle(262,o1).
triangle(262,o2).
config(262,o2,down).
in(262,o1,o2).

bongard(263,neg).
square(263,o1).
triangle(263,o2).
config(263,o2,up).
in(263,o1,o2).

bongard(264,neg).
square(264,o1).
triangle(264,o2).
config(264,o2,down).
in(264,o1,o2).
triangle(264,o3).
config(264,o3,down).

bongard(265,pos).
triangle(265,o1).
config(265,o1,down).
square(265,o2).
in(265,o1,o2).
square(265,o3).
circle(265,o4).
in(265,o3,o4).

bongard(266,neg).
circle(266,o1).
square(266,o2).
in(266,o1,o2).

bongard(267,neg).
triangle(267,o1).
config(267,o1,up).
circle(267,o2).
in(267,o1,o2).
square(267,o3).
triangle(267,o4).
config(267,o4,up).
in(267,o3,o4).

bongard(268,neg).
circle(268,o1).
circle(268,o2).
in(268,o1,o2).
square(268,o3).
triangle(268,o4).
config(268,o4,down).
in(268,o3,o4).

bongard(269,neg).
triangle(269,o1).
config(269,o1,up).
circle(269,o2).
in(269,o1,o2).
square(269,o3).
triangle(269,o4).
config(269,o4,down).
in(269,o3,o4).
circle(269,o5).
square(269,o6).
in(269,o5,o6).

bongard(270,pos).
triangle(270,o1).
config(270,o1,up).
circle(270,o2).
in(270,o1,o2).
triangle(270,o3).
config(270,o3,down).
square(270,o4).
in(270,o3,o4).

bongard(271,pos).
triangle(271,o1).
config(271,o1,up).
circle(271,o2).
in(271,o1,o2).
square(271,o3).
circle(271,o4).
in(271,o3,o4).
square(271,o5).
square(271,o6).
in(271,o5,o6).

bongard(272,neg).
square(272,o1).
square(272,o2).
in(272,o1,o2).
square(272,o3).
circle(272,o4).
in(272,o3,o4).

bongard(273,pos).
square(273,o1).
triangle(273,o2).
config(273,o2,up).
in(273,o1,o2).

bongard(274,neg).
square(274,o1).
triangle(274,o2).
config(274,o2,up).
in(274,o1,o2).
square(274,o3).

bongard(275,pos).
triangle(275,o1).
config(275,o1,down).
triangle(275,o2).
config(275,o2,down).
in(275,o1,o2).

bongard(276,pos).
triangle(276,o1).
config(276,o1,up).
square(276,o2).
in(276,o1,o2).
square(276,o3).
square(276,o4).
in(276,o3,o4).
square(276,o5).
circle(276,o6).
in(276,o5,o6).

bongard(277,neg).
circle(277,o1).
circle(277,o2).
in(277,o1,o2).

bongard(278,pos).
triangle(278,o1).
config(278,o1,up).
triangle(278,o2).
config(278,o2,down).
in(278,o1,o2).
triangle(278,o3).
config(278,o3,down).
circle(278,o4).
in(278,o3,o4).

bongard(279,pos).
triangle(279,o1).
config(279,o1,down).
circle(279,o2).
in(279,o1,o2).

bongard(280,neg).
circle(280,o1).
triangle(280,o2).
config(280,o2,up).
in(280,o1,o2).
circle(280,o3).

bongard(281,pos).
circle(281,o1).
square(281,o2).
in(281,o1,o2).
triangle(281,o3).
config(281,o3,down).
triangle(281,o4).
config(281,o4,down).
in(281,o3,o4).

bongard(282,pos).
triangle(282,o1).
config(282,o1,down).
circle(282,o2).
in(282,o1,o2).
triangle(282,o3).
config(282,o3,up).
triangle(282,o4).
config(282,o4,up).
in(282,o3,o4).
triangle(282,o5).
config(282,o5,up).
circle(282,o6).
in(282,o5,o6).

bongard(283,neg).
circle(283,o1).
square(283,o2).
in(283,o1,o2).
square(283,o3).
circle(283,o4).
in(283,o3,o4).
square(283,o5).

bongard(284,neg).
circle(284,o1).
triangle(284,o2).
config(284,o2,up).
in(284,o1,o2).

bongard(285,neg).
circle(285,o1).
triangle(285,o2).
config(285,o2,down).
in(285,o1,o2).

bongard(286,neg).
circle(286,o1).
circle(286,o2).
in(286,o1,o2).
circle(286,o3).

bongard(287,neg).
triangle(287,o1).
config(287,o1,up).
square(287,o2).
in(287,o1,o2).
square(287,o3).
square(287,o4).
in(287,o3,o4).
triangle(287,o5).
config(287,o5,up).
square(287,o6).
in(287,o5,o6).

bongard(288,neg).
square(288,o1).
square(288,o2).
in(288,o1,o2).
square(288,o3).

bongard(289,neg).
square(289,o1).
circle(289,o2).
in(289,o1,o2).
square(289,o3).

bongard(290,neg).
square(290,o1).
circle(290,o2).
in(290,o1,o2).
circle(290,o3).
circle(290,o4).
in(290,o3,o4).
circle(290,o5).
circle(290,o6).
in(290,o5,o6).

bongard(291,pos).
square(291,o1).
triangle(291,o2).
config(291,o2,down).
in(291,o1,o2).
circle(291,o3).

bongard(292,neg).
square(292,o1).
square(292,o2).
in(292,o1,o2).
square(292,o3).

bongard(293,neg).
circle(293,o1).
triangle(293,o2).
config(293,o2,down).
in(293,o1,o2).
circle(293,o3).
triangle(293,o4).
config(293,o4,up).
in(293,o3,o4).
circle(293,o5).

bongard(294,pos).
triangle(294,o1).
config(294,o1,up).
triangle(294,o2).
config(294,o2,up).
in(294,o1,o2).

bongard(295,pos).
triangle(295,o1).
config(295,o1,up).
triangle(295,o2).
config(295,o2,up).
in(295,o1,o2).
triangle(295,o3).
config(295,o3,down).
square(295,o4).
in(295,o3,o4).

bongard(296,pos).
triangle(296,o1).
config(296,o1,down).
triangle(296,o2).
config(296,o2,up).
in(296,o1,o2).
triangle(296,o3).
config(296,o3,down).
square(296,o4).
in(296,o3,o4).

bongard(297,pos).
triangle(297,o1).
config(297,o1,down).
triangle(297,o2).
config(297,o2,up).
in(297,o1,o2).
circle(297,o3).

bongard(298,neg).
circle(298,o1).
circle(298,o2).
in(298,o1,o2).
triangle(298,o3).
config(298,o3,up).

bongard(299,neg).
circle(299,o1).
circle(299,o2).
in(299,o1,o2).
circle(299,o3).
triangle(299,o4).
config(299,o4,down).
in(299,o3,o4).
square(299,o5).

bongard(300,neg).
circle(300,o1).
triangle(300,o2).
config(300,o2,down).
in(300,o1,o2).
square(300,o3).
circle(300,o4).
in(300,o3,o4).
square(300,o5).
square(300,o6).
in(300,o5,o6).

bongard(301,pos).
square(301,o1).
circle(301,o2).
in(301,o1,o2).
square(301,o3).
triangle(301,o4).
config(301,o4,up).
in(301,o3,o4).
circle(301,o5).
circle(301,o6).
in(301,o5,o6).

bongard(302,neg).
square(302,o1).
circle(302,o2).
in(302,o1,o2).
circle(302,o3).
square(302,o4).
in(302,o3,o4).
circle(302,o5).

bongard(303,neg).
triangle(303,o1).
config(303,o1,down).
square(303,o2).
in(303,o1,o2).

bongard(304,neg).
square(304,o1).
square(304,o2).
in(304,o1,o2).

bongard(305,neg).
circle(305,o1).
circle(305,o2).
in(305,o1,o2).

bongard(306,pos).
triangle(306,o1).
config(306,o1,up).
triangle(306,o2).
config(306,o2,up).
in(306,o1,o2).

bongard(307,pos).
square(307,o1).
triangle(307,o2).
config(307,o2,down).
in(307,o1,o2).
triangle(307,o3).
config(307,o3,down).
circle(307,o4).
in(307,o3,o4).
triangle(307,o5).
config(307,o5,up).

bongard(308,pos).
triangle(308,o1).
config(308,o1,down).
triangle(308,o2).
config(308,o2,down).
in(308,o1,o2).
square(308,o3).
circle(308,o4).
in(308,o3,o4).
circle(308,o5).

bongard(309,neg).
circle(309,o1).
triangle(309,o2).
config(309,o2,up).
in(309,o1,o2).
triangle(309,o3).
config(309,o3,down).
square(309,o4).
in(309,o3,o4).
square(309,o5).

bongard(310,pos).
circle(310,o1).
triangle(310,o2).
config(310,o2,up).
in(310,o1,o2).
triangle(310,o3).
config(310,o3,down).

bongard(311,neg).
circle(311,o1).
triangle(311,o2).
config(311,o2,up).
in(311,o1,o2).
triangle(311,o3).
config(311,o3,down).

bongard(312,neg).
circle(312,o1).
triangle(312,o2).
config(312,o2,up).
in(312,o1,o2).
triangle(312,o3).
config(312,o3,down).

bongard(313,neg).
circle(313,o1).
square(313,o2).
in(313,o1,o2).
circle(313,o3).
circle(313,o4).
in(313,o3,o4).
triangle(313,o5).
config(313,o5,down).

bongard(314,neg).
square(314,o1).
circle(314,o2).
in(314,o1,o2).
circle(314,o3).
square(314,o4).
in(314,o3,o4).
triangle(314,o5).
config(314,o5,up).

bongard(315,pos).
triangle(315,o1).
config(315,o1,up).
triangle(315,o2).
config(315,o2,up).
in(315,o1,o2).
square(315,o3).
circle(315,o4).
in(315,o3,o4).
circle(315,o5).

bongard(316,neg).
circle(316,o1).
square(316,o2).
in(316,o1,o2).

bongard(317,neg).
square(317,o1).
circle(317,o2).
in(317,o1,o2).
circle(317,o3).
circle(317,o4).
in(317,o3,o4).

bongard(318,neg).
circle(318,o1).
square(318,o2).
in(318,o1,o2).
circle(318,o3).
triangle(318,o4).
config(318,o4,down).
in(318,o3,o4).
square(318,o5).
circle(318,o6).
in(318,o5,o6).

bongard(319,neg).
circle(319,o1).
triangle(319,o2).
config(319,o2,down).
in(319,o1,o2).

bongard(320,pos).
square(320,o1).
circle(320,o2).
in(320,o1,o2).

bongard(321,neg).
circle(321,o1).
circle(321,o2).
in(321,o1,o2).
triangle(321,o3).
config(321,o3,down).

bongard(322,neg).
triangle(322,o1).
config(322,o1,down).
square(322,o2).
in(322,o1,o2).

bongard(323,neg).
square(323,o1).
triangle(323,o2).
config(323,o2,up).
in(323,o1,o2).
circle(323,o3).
circle(323,o4).
in(323,o3,o4).
circle(323,o5).

bongard(324,neg).
circle(324,o1).
square(324,o2).
in(324,o1,o2).
square(324,o3).

bongard(325,pos).
triangle(325,o1).
config(325,o1,up).
circle(325,o2).
in(325,o1,o2).
circle(325,o3).
circle(325,o4).
in(325,o3,o4).

bongard(326,neg).
square(326,o1).
circle(326,o2).
in(326,o1,o2).
square(326,o3).

bongard(327,neg).
circle(327,o1).
square(327,o2).
in(327,o1,o2).
triangle(327,o3).
config(327,o3,down).
square(327,o4).
in(327,o3,o4).
triangle(327,o5).
config(327,o5,up).
square(327,o6).
in(327,o5,o6).

bongard(328,neg).
square(328,o1).
triangle(328,o2).
config(328,o2,down).
in(328,o1,o2).
square(328,o3).

bongard(329,neg).
square(329,o1).
circle(329,o2).
in(329,o1,o2).
circle(329,o3).

bongard(330,neg).
square(330,o1).
square(330,o2).
in(330,o1,o2).
circle(330,o3).
triangle(330,o4).
config(330,o4,down).
in(330,o3,o4).
circle(330,o5).
triangle(330,o6).
config(330,o6,down).
in(330,o5,o6).

bongard(331,neg).
square(331,o1).
square(331,o2).
in(331,o1,o2).
square(331,o3).

bongard(332,neg).
circle(332,o1).
triangle(332,o2).
config(332,o2,up).
in(332,o1,o2).
triangle(332,o3).
config(332,o3,up).
circle(332,o4).
in(332,o3,o4).
triangle(332,o5).
config(332,o5,down).

bongard(333,neg).
circle(333,o1).
square(333,o2).
in(333,o1,o2).
square(333,o3).
circle(333,o4).
in(333,o3,o4).
triangle(333,o5).
config(333,o5,up).
triangle(333,o6).
config(333,o6,down).
in(333,o5,o6).

bongard(334,pos).
circle(334,o1).
circle(334,o2).
in(334,o1,o2).
square(334,o3).

bongard(335,pos).
square(335,o1).
square(335,o2).
in(335,o1,o2).
circle(335,o3).
triangle(335,o4).
config(335,o4,up).
in(335,o3,o4).
circle(335,o5).
triangle(335,o6).
config(335,o6,down).
in(335,o5,o6).

bongard(336,pos).
circle(336,o1).
triangle(336,o2).
config(336,o2,up).
in(336,o1,o2).
triangle(336,o3).
config(336,o3,down).
triangle(336,o4).
config(336,o4,down).
in(336,o3,o4).
circle(336,o5).
circle(336,o6).
in(336,o5,o6).

bongard(337,pos).
square(337,o1).
square(337,o2).
in(337,o1,o2).
triangle(337,o3).
config(337,o3,up).
triangle(337,o4).
config(337,o4,up).
in(337,o3,o4).
square(337,o5).
square(337,o6).
in(337,o5,o6).

bongard(338,pos).
circle(338,o1).
circle(338,o2).
in(338,o1,o2).
triangle(338,o3).
config(338,o3,up).
triangle(338,o4).
config(338,o4,down).
in(338,o3,o4).

bongard(339,pos).
circle(339,o1).
triangle(339,o2).
config(339,o2,down).
in(339,o1,o2).
circle(339,o3).

bongard(340,pos).
triangle(340,o1).
config(340,o1,down).
circle(340,o2).
in(340,o1,o2).
triangle(340,o3).
config(340,o3,up).

bongard(341,pos).
square(341,o1).
triangle(341,o2).
config(341,o2,up).
in(341,o1,o2).
circle(341,o3).

bongard(342,neg).
triangle(342,o1).
config(342,o1,up).
square(342,o2).
in(342,o1,o2).

bongard(343,pos).
triangle(343,o1).
config(343,o1,down).
circle(343,o2).
in(343,o1,o2).
triangle(343,o3).
config(343,o3,down).
square(343,o4).
in(343,o3,o4).

bongard(344,neg).
circle(344,o1).
circle(344,o2).
in(344,o1,o2).
triangle(344,o3).
config(344,o3,down).
circle(344,o4).
in(344,o3,o4).

bongard(345,pos).
triangle(345,o1).
config(345,o1,down).
triangle(345,o2).
config(345,o2,up).
in(345,o1,o2).
circle(345,o3).
square(345,o4).
in(345,o3,o4).
square(345,o5).

bongard(346,pos).
triangle(346,o1).
config(346,o1,up).
square(346,o2).
in(346,o1,o2).
square(346,o3).
square(346,o4).
in(346,o3,o4).

bongard(347,neg).
square(347,o1).
square(347,o2).
in(347,o1,o2).
circle(347,o3).
triangle(347,o4).
config(347,o4,up).
in(347,o3,o4).
square(347,o5).
circle(347,o6).
in(347,o5,o6).

bongard(348,neg).
triangle(348,o1).
config(348,o1,down).
triangle(348,o2).
config(348,o2,down).
in(348,o1,o2).
triangle(348,o3).
config(348,o3,down).
triangle(348,o4).
config(348,o4,down).
in(348,o3,o4).
triangle(348,o5).
config(348,o5,up).

bongard(349,pos).
triangle(349,o1).
config(349,o1,down).
square(349,o2).
in(349,o1,o2).
circle(349,o3).

bongard(350,neg).
triangle(350,o1).
config(350,o1,down).
triangle(350,o2).
config(350,o2,up).
in(350,o1,o2).
circle(350,o3).

bongard(351,neg).
circle(351,o1).
circle(351,o2).
in(351,o1,o2).
circle(351,o3).

bongard(352,neg).
circle(352,o1).
square(352,o2).
in(352,o1,o2).
square(352,o3).
square(352,o4).
in(352,o3,o4).
circle(352,o5).

bongard(353,neg).
square(353,o1).
triangle(353,o2).
config(353,o2,up).
in(353,o1,o2).

bongard(354,neg).
triangle(354,o1).
config(354,o1,down).
square(354,o2).
in(354,o1,o2).

bongard(355,neg).
circle(355,o1).
square(355,o2).
in(355,o1,o2).

bongard(356,neg).
circle(356,o1).
circle(356,o2).
in(356,o1,o2).
circle(356,o3).
triangle(356,o4).
config(356,o4,up).
in(356,o3,o4).
square(356,o5).

bongard(357,neg).
triangle(357,o1).
config(357,o1,up).
square(357,o2).
in(357,o1,o2).
triangle(357,o3).
config(357,o3,down).
square(357,o4).
in(357,o3,o4).
circle(357,o5).
circle(357,o6).
in(357,o5,o6).

bongard(358,neg).
triangle(358,o1).
config(358,o1,down).
square(358,o2).
in(358,o1,o2).
square(358,o3).
triangle(358,o4).
config(358,o4,up).
in(358,o3,o4).

bongard(359,neg).
circle(359,o1).
circle(359,o2).
in(359,o1,o2).
square(359,o3).
triangle(359,o4).
config(359,o4,up).
in(359,o3,o4).

bongard(360,neg).
square(360,o1).
circle(360,o2).
in(360,o1,o2).
circle(360,o3).
triangle(360,o4).
config(360,o4,down).
in(360,o3,o4).
triangle(360,o5).
config(360,o5,up).

bongard(361,pos).
square(361,o1).
circle(361,o2).
in(361,o1,o2).
triangle(361,o3).
config(361,o3,up).
triangle(361,o4).
config(361,o4,down).
in(361,o3,o4).
triangle(361,o5).
config(361,o5,up).
square(361,o6).
in(361,o5,o6).

bongard(362,pos).
circle(362,o1).
square(362,o2).
in(362,o1,o2).
triangle(362,o3).
config(362,o3,down).
triangle(362,o4).
config(362,o4,up).
in(362,o3,o4).
circle(362,o5).

bongard(363,neg).
square(363,o1).
square(363,o2).
in(363,o1,o2).
circle(363,o3).
circle(363,o4).
in(363,o3,o4).
triangle(363,o5).
config(363,o5,up).
circle(363,o6).
in(363,o5,o6).

bongard(364,neg).
square(364,o1).
circle(364,o2).
in(364,o1,o2).

bongard(365,neg).
triangle(365,o1).
config(365,o1,up).
circle(365,o2).
in(365,o1,o2).
circle(365,o3).

bongard(366,neg).
triangle(366,o1).
config(366,o1,up).
square(366,o2).
in(366,o1,o2).
square(366,o3).

bongard(367,pos).
circle(367,o1).
square(367,o2).
in(367,o1,o2).
triangle(367,o3).
config(367,o3,up).
triangle(367,o4).
config(367,o4,down).
in(367,o3,o4).
square(367,o5).
square(367,o6).
in(367,o5,o6).

bongard(368,pos).
square(368,o1).
triangle(368,o2).
config(368,o2,down).
in(368,o1,o2).
triangle(368,o3).
config(368,o3,up).
circle(368,o4).
in(368,o3,o4).

bongard(369,neg).
circle(369,o1).
triangle(369,o2).
config(369,o2,down).
in(369,o1,o2).
triangle(369,o3).
config(369,o3,down).

bongard(370,pos).
circle(370,o1).
square(370,o2).
in(370,o1,o2).
triangle(370,o3).
config(370,o3,down).
triangle(370,o4).
config(370,o4,down).
in(370,o3,o4).
triangle(370,o5).
config(370,o5,down).

bongard(371,pos).
square(371,o1).
triangle(371,o2).
config(371,o2,down).
in(371,o1,o2).
square(371,o3).
circle(371,o4).
in(371,o3,o4).

bongard(372,neg).
circle(372,o1).
square(372,o2).
in(372,o1,o2).
square(372,o3).
circle(372,o4).
in(372,o3,o4).
triangle(372,o5).
config(372,o5,up).

bongard(373,pos).
square(373,o1).
circle(373,o2).
in(373,o1,o2).
triangle(373,o3).
config(373,o3,down).
square(373,o4).
in(373,o3,o4).

bongard(374,neg).
triangle(374,o1).
config(374,o1,down).
square(374,o2).
in(374,o1,o2).
circle(374,o3).
triangle(374,o4).
config(374,o4,up).
in(374,o3,o4).

bongard(375,neg).
circle(375,o1).
circle(375,o2).
in(375,o1,o2).
circle(375,o3).
triangle(375,o4).
config(375,o4,down).
in(375,o3,o4).

bongard(376,pos).
circle(376,o1).
circle(376,o2).
in(376,o1,o2).
square(376,o3).
square(376,o4).
in(376,o3,o4).

bongard(377,pos).
triangle(377,o1).
config(377,o1,down).
circle(377,o2).
in(377,o1,o2).
square(377,o3).

bongard(378,neg).
square(378,o1).
square(378,o2).
in(378,o1,o2).
square(378,o3).

bongard(379,pos).
triangle(379,o1).
config(379,o1,down).
triangle(379,o2).
config(379,o2,up).
in(379,o1,o2).
circle(379,o3).
circle(379,o4).
in(379,o3,o4).
circle(379,o5).
square(379,o6).
in(379,o5,o6).

bongard(380,neg).
circle(380,o1).
circle(380,o2).
in(380,o1,o2).
square(380,o3).

bongard(381,neg).
circle(381,o1).
triangle(381,o2).
config(381,o2,down).
in(381,o1,o2).

bongard(382,pos).
circle(382,o1).
circle(382,o2).
in(382,o1,o2).
triangle(382,o3).
config(382,o3,up).
triangle(382,o4).
config(382,o4,up).
in(382,o3,o4).

bongard(383,neg).
square(383,o1).
triangle(383,o2).
config(383,o2,up).
in(383,o1,o2).
circle(383,o3).
circle(383,o4).
in(383,o3,o4).

bongard(384,pos).
circle(384,o1).
triangle(384,o2).
config(384,o2,down).
in(384,o1,o2).
triangle(384,o3).
config(384,o3,up).
triangle(384,o4).
config(384,o4,up).
in(384,o3,o4).
circle(384,o5).

bongard(385,neg).
circle(385,o1).
triangle(385,o2).
config(385,o2,down).
in(385,o1,o2).
triangle(385,o3).
config(385,o3,down).

bongard(386,neg).
triangle(386,o1).
config(386,o1,up).
square(386,o2).
in(386,o1,o2).

bongard(387,neg).
square(387,o1).
square(387,o2).
in(387,o1,o2).
square(387,o3).

bongard(388,neg).
circle(388,o1).
square(388,o2).
in(388,o1,o2).
triangle(388,o3).
config(388,o3,up).
square(388,o4).
in(388,o3,o4).
circle(388,o5).
square(388,o6).
in(388,o5,o6).

bongard(389,neg).
circle(389,o1).
square(389,o2).
in(389,o1,o2).
square(389,o3).

bongard(390,pos).
triangle(390,o1).
config(390,o1,down).
circle(390,o2).
in(390,o1,o2).
circle(390,o3).
square(390,o4).
in(390,o3,o4).
square(390,o5).
square(390,o6).
in(390,o5,o6).

bongard(391,neg).
square(391,o1).
circle(391,o2).
in(391,o1,o2).
circle(391,o3).
circle(391,o4).
in(391,o3,o4).
square(391,o5).
square(391,o6).
in(391,o5,o6).

bongard(392,pos).
triangle(392,o1).
config(392,o1,down).
square(392,o2).
in(392,o1,o2).
square(392,o3).

bongard(393,neg).
circle(393,o1).
triangle(393,o2).
config(393,o2,up).
in(393,o1,o2).
square(393,o3).
circle(393,o4).
in(393,o3,o4).
triangle(393,o5).
config(393,o5,down).

bongard(394,neg).
circle(394,o1).
triangle(394,o2).
config(394,o2,up).
in(394,o1,o2).
square(394,o3).
square(394,o4).
in(394,o3,o4).
square(394,o5).
triangle(394,o6).
config(394,o6,up).
in(394,o5,o6).

bongard(395,pos).
triangle(395,o1).
config(395,o1,down).
triangle(395,o2).
config(395,o2,up).
in(395,o1,o2).
circle(395,o3).
square(395,o4).
in(395,o3,o4).
triangle(395,o5).
config(395,o5,down).
triangle(395,o6).
config(395,o6,down).
in(395,o5,o6).

bongard(396,neg).
triangle(396,o1).
config(396,o1,down).
square(396,o2).
in(396,o1,o2).
circle(396,o3).
circle(396,o4).
in(396,o3,o4).

bongard(397,neg).
triangle(397,o1).
config(397,o1,up).
square(397,o2).
in(397,o1,o2).
circle(397,o3).
square(397,o4).
in(397,o3,o4).

bongard(398,pos).
square(398,o1).
square(398,o2).
in(398,o1,o2).
circle(398,o3).
triangle(398,o4).
config(398,o4,down).
in(398,o3,o4).
circle(398,o5).

bongard(399,neg).
square(399,o1).
circle(399,o2).
in(399,o1,o2).
square(399,o3).
circle(399,o4).
in(399,o3,o4).
square(399,o5).

bongard(400,neg).
square(400,o1).
square(400,o2).
in(400,o1,o2).
square(400,o3).
triangle(400,o4).
config(400,o4,down).
in(400,o3,o4).
square(400,o5).
square(400,o6).
in(400,o5,o6).
